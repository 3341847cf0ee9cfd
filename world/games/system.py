from django.utils.translation import gettext_lazy as _

from world.actions.signals import turn_began
from world.engine.refusals import Code
from world.engine.systems import System
from world.games import audit
from world.games.actions import starting
from world.models import Attempt

GAMES = System(
    receivers=(turn_began.calls(starting.before_turn),),
    gm_routers=(".api.gm_router",),
    refusal_labels={
        Code.TOO_FAR: _("Too far away"),
        Code.POOR_FIX: _("GPS too unsure"),
        Code.NOT_AVAILABLE: _("Not available"),
        Code.INVENTORY_FULL: _("Bag full"),
        Code.WRONG_CODE: _("Wrong code"),
        Code.PAUSED: _("Game paused"),
        Code.CEASE_FIRE: _("Cease-fire"),
        Code.NOT_STARTED: _("Before the start"),
        Code.GAME_OVER: _("Game over"),
        Code.NOT_ENOUGH_MONEY: _("Not enough money"),
    },
    attempt_labels=dict(Attempt.Action.choices),
    invariants=(audit.gapless_events, audit.deadlines),
    pages=".surfaces.PAGES",
    event_labels={
        "clock.fast_forwarded": _("Timers fast-forwarded"),
        "game.cloned": _("Game copied from another"),
        "game.created": _("Game created"),
        "game.edited": _("Game settings changed"),
        "game.ended": _("Game ended"),
        "game.positions_erased": _("Players' positions erased"),
        "game.postponed": _("Event moved to another start"),
        "game.reopened": _("Game reopened"),
        "game.reset": _("Play reset"),
        "game.started": _("Event started"),
        "import.completed": _("Large import completed"),
        "import.interrupted": _("Import interrupted"),
        "import.loaded": _("Files imported"),
        "token.created": _("API token created"),
        "token.revoked": _("API token revoked"),
    },
)
