from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

SCORES = System(
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    event_labels={
        "points.given": _("Points given to a team"),
    },
)
