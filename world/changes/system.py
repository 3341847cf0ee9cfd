from django.utils.translation import gettext_lazy as _

from world.changes.actions.undoing import CANNOT_UNDO
from world.engine import changes
from world.engine.systems import System
from world.engine.timers import timers_moved

CHANGES = System(
    receivers=(timers_moved.calls(changes.move_timers),),
    gm_routers=(".api.gm_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    event_labels={
        "change.rewound": _("Put back as it was"),
        "game.change_undone": _("A change was undone"),
    },
    refusal_labels={CANNOT_UNDO: _("It cannot be undone any more")},
)
