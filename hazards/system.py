from django.utils.translation import gettext_lazy as _

from hazards import markers
from hazards.life_system import LIVES as LIVES
from world.engine.systems import System

HAZARDS = System(
    subject=markers.SUBJECT,
    things=markers.things,
    marker_fields=markers.HazardFields,
    sweeping_subjects=(markers.SUBJECT,),
    gm_routers=(".api.hazards.gm_router",),
    event_labels={
        "hazard.created": _("Hazard added"),
        "hazard.deleted": _("Hazard deleted"),
        "hazard.edited": _("Hazard edited"),
    },
)
