from django.utils.translation import gettext_lazy as _

from world.actions.signals import turn_began
from world.engine.plans import ask_plans
from world.engine.systems import System
from world.games.signals import row_postponed, row_reset
from world.models.phases import Phase
from world.phases import audit
from world.phases.actions import phases

PHASES = System(
    subject="phase",
    receivers=(
        turn_began.calls(phases.catch_up),
        row_postponed.calls(phases.follow_postponement),
        row_reset.calls(phases.restart),
        ask_plans.calls(phases.plans),
    ),
    model=Phase,
    settle=phases.settle,
    clone=phases.clone_phases,
    gm_routers=(".api.gm_router",),
    console=".surfaces.CONSOLE",
    event_labels={
        "phase.created": _("Phase added"),
        "phase.deleted": _("Phase deleted"),
        "phase.edited": _("Phase edited"),
        "phase.ended": _("Phase ended"),
        "phase.skipped": _("Phase's start or end skipped"),
        "phase.started": _("Phase started"),
    },
    invariants=(audit.phases_alternate, audit.phases_keep_their_times),
)
