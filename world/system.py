"""What the core declares in the manner of a system."""

from django.utils.translation import gettext_lazy as _

from world.actions import phases
from world.engine.systems import System
from world.models import Phase

PHASES = System(
    subject="phase",
    model=Phase,
    settle=phases.settle,
    clone=phases.clone_phases,
    event_labels={
        "phase.created": _("Phase added"),
        "phase.deleted": _("Phase deleted"),
        "phase.edited": _("Phase edited"),
        "phase.ended": _("Phase ended"),
        "phase.started": _("Phase started"),
    },
)
