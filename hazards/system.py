from django.utils.translation import gettext_lazy as _

from hazards import flaws, markers, queries
from hazards.actions import deadly_emissions, dosing, healing, signs
from hazards.models import Hazard
from world.actions.signals import ask_emission_warnings, emission_struck
from world.engine.flaws import ask_flaws
from world.engine.systems import System
from world.geo.fences import Terrain
from world.lives.signals import ask_bases, ask_can_kill
from world.trails.signals import step_retraced

HAZARDS = System(
    subject=markers.SUBJECT,
    receivers=(
        ask_bases.calls(queries.bases),
        ask_can_kill.calls(lambda game: Hazard.objects.filter(game=game).exists()),
        ask_flaws.calls(flaws.protection_against_nothing),
        step_retraced.calls(dosing.retrace),
        step_retraced.calls(deadly_emissions.retrace),
        emission_struck.calls(deadly_emissions.strike),
        ask_emission_warnings.calls(deadly_emissions.missing_shelters),
    ),
    things=markers.things,
    marker_fields=markers.HazardFields,
    watches=(
        Terrain(read=queries.harmful, subjects=("team",), walked=dosing.follow_steps),
        deadly_emissions.SHELTER_SIGNS,
    ),
    gm_routers=(".api.hazards.gm_router", ".api.doses.gm_router", ".api.spared.gm_router"),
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
        "sign.scanned": _("Sign scanned"),
        "spared.decided": _("A GM ruled on spared players"),
    },
)

WITH_NO_SIGNAL = System(
    player_routers=(".api.signs.player_router", ".api.spared.player_router"),
    pages=".surfaces.PAGES",
    pda=".surfaces.WITH_DEATH",
    attempt_labels={signs.SCAN: _("Scan a sign")},
)
