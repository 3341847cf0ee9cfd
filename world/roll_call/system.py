from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

ROLL_CALL = System(
    ticks={".tasks.note_arrivals": 10},
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    event_labels={
        "roll_call.all_left": _("Everyone has left the field"),
        "roll_call.answered": _("A player is OK"),
        "roll_call.asked": _("Everyone was asked whether they are OK"),
        "roll_call.changed": _("A player came or left"),
    },
)
