from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

PAUSES = System(
    gm_routers=(".api.gm_router",),
    event_labels={
        "game.all_clear": _("All clear"),
        "game.cease_fire": _("Cease-fire"),
        "game.paused": _("Game paused"),
        "game.resumed": _("Game resumed"),
    },
)
