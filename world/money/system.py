from django.utils.translation import gettext_lazy as _

from world.engine.systems import System
from world.games.signals import play_reset, settings_changed
from world.money import actions, audit

MONEY = System(
    receivers=(
        settings_changed.calls(actions.follow_starting_money),
        play_reset.calls(actions.undo_earnings),
    ),
    gm_routers=(".api.gm_router",),
    money_labels={"start": _("Starting money"), "gm": _("Game master"), "reset": _("Play reset")},
    invariants=(audit.money_is_its_ledger, audit.transfers_cancel_out),
    event_labels={
        "game.money_introduced": _("First money in the game"),
        "money.given": _("Money given to a player"),
        "money.taken": _("Money taken from a player"),
    },
)
