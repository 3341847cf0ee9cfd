from django.utils.translation import gettext_lazy as _

from hazards import anomalies, markers
from hazards.actions import dosing, healing
from hazards.life_system import LIVES as LIVES
from world.engine.panels import Drift, Gauge
from world.engine.systems import System
from world.geo.fences import Terrain

HAZARDS = System(
    subject=markers.SUBJECT,
    things=markers.things,
    marker_fields=markers.HazardFields,
    sweeping_subjects=(markers.SUBJECT,),
    terrain=Terrain(read=anomalies.harmful, subjects=anomalies.SUBJECTS, walked=dosing.follow_steps),
    gauge=Gauge("geiger", anomalies.geiger),
    drift=Drift(anomalies.exist, dosing.doses_in),
    gm_routers=(".api.hazards.gm_router", ".api.doses.gm_router"),
    player_routers=(".api.doses.player_router",),
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    refusal_labels={healing.NO_EFFECT: _("It would do nothing")},
    event_labels={
        "bag.used": _("Item used"),
        "dose.high": _("A player's dose is high"),
        "hazard.created": _("Hazard added"),
        "hazard.deleted": _("Hazard deleted"),
        "hazard.edited": _("Hazard edited"),
    },
)
