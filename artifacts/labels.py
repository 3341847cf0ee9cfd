"""What GMs' pages call the events and refusals of this system."""

from django.utils.translation import gettext_lazy as _

from world.engine.refusals import Code
from world.engine.systems import Labels

EVENTS: Labels = {
    "artifact.appeared": _("Artifact appeared"),
    "artifact.claim_lapsed": _("Hold on an artifact ran out"),
    "artifact.claimed": _("Hold on an artifact started"),
    "artifact.created": _("Artifact added"),
    "artifact.deleted": _("Artifact deleted"),
    "artifact.dormant": _("Artifact is outside its phase"),
    "artifact.drawn_from_pool": _("Artifact appeared from its pool"),
    "artifact.edited": _("Artifact edited"),
    "artifact.expired": _("Artifact expired"),
    "artifact.hold_beaten": _("Hold lost to a pickup made with no signal"),
    "artifact.picked_up": _("Artifact picked up"),
    "artifact.pooled": _("Artifact waits in its pool"),
    "artifact.redrawn": _("Artifact redrawn"),
    "artifact.released": _("Hold on an artifact released"),
    "artifact.report_dismissed": _("Out-of-reach report dismissed"),
    "artifact.reported_unreachable": _("Artifact reported out of reach"),
    "artifact.rescheduled": _("Artifact's times changed"),
    "artifact.respawned": _("Artifact respawned"),
    "artifact.revived": _("Artifact brought back"),
    "artifact.scattered": _("Artifact scattered by an emission"),
    "artifact.woken": _("Artifact's phase has begun"),
    "emission.deleted": _("Emission deleted"),
    "emission.planned": _("Emission planned"),
    "emission.skipped": _("Emission skipped"),
    "emission.struck": _("Emission struck"),
    "emission.warned": _("Emission warning given"),
    "pool.created": _("Pool added"),
    "pool.deleted": _("Pool deleted"),
    "pool.edited": _("Pool edited"),
}
REFUSALS: Labels = {
    Code.BEING_EXTRACTED: _("Held by someone else"),
    Code.TOO_EARLY: _("Hold too short"),
}
