from django.utils.translation import gettext_lazy as _

from spawns import audit, markers
from spawns.actions import combat, lifecycle, placing
from spawns.models import WITH_LIVE_NPC, NpcTemplate, SpawnPoint
from world.disputes.signals import claim_upheld
from world.engine.history import count_of
from world.engine.refusals import Code
from world.engine.systems import ScoreColumn, System
from world.games.signals import row_reset
from world.money.signals import ask_uses_money

SPAWNS = System(
    subject=markers.SUBJECT,
    receivers=(
        row_reset.calls(placing.restart_point),
        claim_upheld.calls(combat.credit_claimant),
        ask_uses_money.calls(lambda game: NpcTemplate.objects.filter(game=game, money__gt=0).exists()),
    ),
    model=SpawnPoint,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("template", WITH_LIVE_NPC, *SpawnPoint.WITH_TIMETABLE),
    things=markers.things,
    clone=placing.clone_points,
    standing=markers.standing,
    swept_by=(".tasks.respawn_npcs",),
    ticks={".tasks.check_integrity": 30},
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    marker_fields=markers.NpcFields,
    event_labels={
        "foe.created": _("NPC type added"),
        "foe.deleted": _("NPC type deleted"),
        "foe.edited": _("NPC type edited"),
        "integrity.repaired": _("NPC places checked and repaired"),
        "npc.actor_link_reissued": _("New actor's link issued"),
        "npc.hit": _("NPC hit"),
        "npc.point_created": _("NPC place added"),
        "npc.point_deleted": _("NPC place deleted"),
        "npc.point_disabled": _("NPC place disabled"),
        "npc.point_edited": _("NPC place edited"),
        "npc.point_enabled": _("NPC place enabled"),
        "npc.removed": _("NPC removed"),
        "npc.repaired": _("NPC place repaired"),
        "npc.slain": _("NPC killed"),
        "npc.spawned": _("NPC appeared"),
    },
    refusal_labels={
        Code.COOLDOWN: _("Attacked too soon"),
    },
    money_labels={"kill": _("NPC killed")},
    scores=(ScoreColumn(_("Kills"), count_of("npc.slain")),),
    invariants=(audit.nothing_twice, audit.one_npc_a_point),
    waiting=audit.WAITING,
)
