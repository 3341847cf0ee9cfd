from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from tags import actions, audit, flaws
from tags.models import ScanTarget, tags_of
from world.disputes.signals import claim_upheld
from world.engine.flaws import ask_flaws
from world.engine.history import count_of
from world.engine.objectives import ObjectiveKind
from world.engine.panels import Fields
from world.engine.systems import ScoreColumn, System
from world.games.signals import CloneChoice, ask_clone_choices
from world.models import Game


class TagFields(TypedDict):
    hasTags: bool


def has_tags(game: Game) -> bool:
    return tags_of(game).exists()


KEEP_CODES = CloneChoice(
    actions.KEEP_CODES,
    _("Keep the printed tags' codes"),
    _("The same sheets work again, but so do photos that players took of them last time."),
)

TAGS = System(
    subject="tag",
    receivers=(
        ask_clone_choices.calls(lambda game: [KEEP_CODES] if has_tags(game) else []),
        ask_flaws.calls(flaws.too_few_scans),
        claim_upheld.calls(actions.credit_claimant),
    ),
    clone=actions.clone_tags,
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    rehearsal=".rehearsal.PART",
    pda=".surfaces.PDA",
    game_fields=Fields(TagFields, lambda game: {"hasTags": has_tags(game)}),
    event_labels={
        "tags.made": _("Tags made"),
        "tags.gone": _("The last tag is deleted"),
        "tag.created": _("Tag created"),
        "tag.edited": _("Tag edited"),
        "tag.voided": _("Tag voided"),
        "tag.restored": _("Tag made valid again"),
        "tag.deleted": _("Tag deleted"),
        "tag.claimed": _("Tag found"),
        "tag.reassigned": _("Tag given to an earlier finder"),
    },
    objective_kinds=(ObjectiveKind(actions.SCAN, _("Scan a tag"), ScanTarget, ("tag",), counted=False),),
    attempt_labels={actions.CLAIM: _("Scan a tag")},
    scores=(ScoreColumn(_("Tags"), count_of("tag.claimed"), applies=has_tags),),
    invariants=(audit.claims_match_history,),
)
