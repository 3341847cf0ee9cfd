from django.utils.translation import gettext_lazy as _

from world.engine.systems import System

AREAS = System(
    gm_routers=(".api.gm_router",),
    event_labels={
        "area.created": _("Area added"),
        "area.deleted": _("Area deleted"),
        "area.edited": _("Area edited"),
    },
)
