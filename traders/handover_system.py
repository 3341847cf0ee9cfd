from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from traders.actions import handovers
from world.engine.panels import Fields
from world.engine.systems import System


class HandoverFields(TypedDict):
    # Whether the PDA offers them even with no trader. The routes work in every game.
    handovers: bool


HANDOVERS = System(
    player_routers=(".api.handovers.router",),
    pda=".pda.HANDOVERS",
    game_fields=Fields(HandoverFields, lambda game: {"handovers": game.handovers}),
    access_ended=handovers.cancel_all,
    put_out=handovers.cancel_all,
    event_labels={
        "handover.offered": _("Hand-over offered"),
        "handover.cancelled": _("Hand-over cancelled"),
        "handover.given": _("Handed over"),
        "handover.taken": _("Hand-over accepted"),
    },
    attempt_labels={handovers.HANDOVER: _("Accept a hand-over")},
    money_labels={handovers.HANDOVER: _("Hand-over")},
)
