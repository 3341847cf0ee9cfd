from django.utils.translation import gettext_lazy as _

from world.actions.signals import change_undone, turn_checked
from world.engine.history import count_of
from world.engine.panels import Fields
from world.engine.systems import ScoreColumn, System
from world.games.signals import settings_changed
from world.lives import audit, snapshot
from world.lives.actions import dying, looting, returning
from world.lives.models import Life
from world.models import Game
from world.teams.signals import team_changed
from world.trails.signals import trail_ended


def _counts_deaths(game: Game) -> bool:
    return snapshot.has_death(game) or Life.objects.filter(game=game, deaths__gt=0).exists()


LIVES = System(
    subject="life",
    receivers=(
        turn_checked.calls(dying.require_alive),
        settings_changed.calls(returning.follow_settings),
        change_undone.calls(returning.follow_undo),
        trail_ended.calls(dying.catch_up),
        team_changed.calls(returning.follow_player),
    ),
    model=Life,
    settle=dying.settle,
    related=("player",),
    ticks={".tasks.finish_ended_games": 5},
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    game_fields=Fields(snapshot.DeathRules, snapshot.read_rules),
    scores=(ScoreColumn(_("Deaths"), count_of("life.died"), _counts_deaths),),
    invariants=(audit.nothing_twice, audit.lives_add_up, audit.deaths_follow_each_other),
    money_labels={looting.LOOT: _("Loot")},
    attempt_labels={looting.LOOT: _("Loot")},
    watches=(returning.BASES,),
    event_labels={
        "life.bases_changed": _("The bases have changed"),
        "life.answered": _("A spared player has answered"),
        "life.died": _("A player died"),
        "life.looted": _("A dead player was looted"),
        "life.took_loot": _("Loot taken"),
        "life.spared": _("Spared by an emission: position unknown"),
        "life.unlisted": _("No longer listed as spared"),
        "life.returned": _("A player returned to life"),
        "life.revived": _("Player revived"),
        "life.wait_changed": _("A dead player's wait changed"),
    },
    refusal_labels={
        looting.DEATH_UNREPORTED: _("The death was not reported yet"),
        dying.DEAD: _("The player is dead"),
    },
)
