from django.utils.translation import gettext_lazy as _

from landmarks import markers
from world.engine.systems import System

LANDMARKS = System(
    subject=markers.SUBJECT,
    things=markers.things,
    marker_fields=markers.LandmarkFields,
    gm_routers=(".api.gm_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    event_labels={
        "landmark.created": _("Landmark added"),
        "landmark.deleted": _("Landmark deleted"),
        "landmark.edited": _("Landmark edited"),
    },
)
