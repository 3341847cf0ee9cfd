"""Death and return, declared apart from the hazards. `hazards.system` takes it in."""

from django.utils.translation import gettext_lazy as _

from hazards import life_audit, life_fields
from hazards.actions import dying, looting, returning, striking
from hazards.models import Life
from world.engine.history import count_of
from world.engine.panels import Fields, PlayerFields
from world.engine.systems import ScoreColumn, System
from world.models import Game


def _counts_deaths(game: Game) -> bool:
    return life_fields.has_death(game) or Life.objects.filter(game=game, deaths__gt=0).exists()


LIVES = System(
    subject="life",
    model=Life,
    settle=dying.settle,
    related=("player",),
    game_changed=returning.follow_settings,
    ground_changed=returning.follow_bases,
    field_struck=striking.strike,
    strike_warnings=striking.missing_shelters,
    ticks={".tasks.finish_ended_games": 5},
    gm_routers=(".api.lives.gm_router",),
    player_routers=(".api.lives.player_router",),
    console=".life_surfaces.CONSOLE",
    pda=".life_surfaces.PDA",
    game_fields=Fields(life_fields.DeathRules, life_fields.read_rules),
    scores=(ScoreColumn(_("Deaths"), count_of("life.died"), _counts_deaths),),
    invariants=(life_audit.nothing_twice, life_audit.lives_add_up),
    money_labels={looting.LOOT: _("Loot")},
    attempt_labels={looting.LOOT: _("Loot")},
    team_changed=returning.follow_player,
    watches=(returning.BASES,),
    bars={dying.DEAD: dying.require_alive},
    player_fields=PlayerFields(life_fields.LifeFields, life_fields.read),
    event_labels={
        "life.died": _("A player died"),
        "life.looted": _("A dead player was looted"),
        "life.took_loot": _("Loot taken"),
        "life.spared": _("Spared by an emission: position unknown"),
        "life.unlisted": _("No longer listed as spared"),
        "life.returned": _("A player returned to life"),
        "life.revived": _("Player revived"),
        "life.wait_changed": _("A dead player's wait changed"),
    },
    refusal_labels={dying.DEAD: _("The player is dead")},
)
