from django.utils.translation import gettext_lazy as _

from world.engine.systems import System
from world.trails import audit

TRAILS = System(
    player_routers=(".api.player_router",),
    console=".surfaces.CONSOLE",
    event_labels={"trail.judged": _("A phone sent its way from a time with no signal")},
    invariants=(audit.no_moment_twice,),
)
