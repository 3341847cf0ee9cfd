from django.utils.translation import gettext_lazy as _

from world.actions.signals import change_undone, turn_checked
from world.engine.panels import Fields
from world.engine.systems import ScoreColumn, System
from world.games.signals import settings_changed
from world.lives import audit, snapshot
from world.lives.actions import dying, looting, returning, treating, wounding
from world.lives.models import Life
from world.models import Game
from world.players.signals import access_ended
from world.teams.signals import team_changed
from world.trails.signals import trail_ended


def _counts_deaths(game: Game) -> bool:
    return snapshot.has_death(game) or Life.objects.filter(game=game, deaths__gt=0).exists()


LIVES = System(
    subject="life",
    receivers=(
        turn_checked.calls(dying.require_alive),
        settings_changed.calls(returning.follow_settings),
        settings_changed.calls(wounding.follow_settings),
        change_undone.calls(returning.follow_undo),
        trail_ended.calls(dying.catch_up),
        team_changed.calls(returning.follow_player),
        team_changed.calls(wounding.tell_all_teams),
        access_ended.calls(wounding.tell_all_teams),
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
    scores=(ScoreColumn(_("Deaths"), audit.deaths_in, _counts_deaths),),
    invariants=(audit.nothing_twice, audit.lives_add_up, audit.wounds_add_up, audit.deaths_follow_each_other),
    money_labels={looting.LOOT: _("Loot")},
    attempt_labels={looting.LOOT: _("Loot"), treating.TREAT: _("Treat a wound")},
    watches=(returning.BASES,),
    event_labels={
        "bag.treated_with": _("Item used to treat a wound"),
        "life.wounded": _("A player was wounded"),
        "life.treated": _("A wounded player was treated"),
        "life.death_undone": _("A death was undone: the treatment was in time"),
        "life.wound_moved": _("A wounded player left their team"),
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
        dying.WOUNDED: _("The player is wounded"),
        treating.WOUND_UNREPORTED: _("The wound was not reported yet"),
        treating.NOT_A_MEDIC: _("The player is no medic"),
        treating.NO_MEDKIT: _("No medkit"),
        dying.DEAD: _("The player is dead"),
    },
)

MEDICS = System(pda=".surfaces.WITH_WOUNDS")
