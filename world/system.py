"""What the core declares in the manner of a system."""

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.actions import phases, timed_messages
from world.engine import story_audit
from world.engine.systems import System
from world.models.phases import Phase, TimedMessage
from world.quest_system import QUESTS as QUESTS

PHASES = System(
    subject="phase",
    model=Phase,
    settle=phases.settle,
    clone=phases.clone_phases,
    postponed=phases.follow_postponement,
    restart=phases.restart,
    timeline=phases.plans,
    console=".surfaces.timeline.CONSOLE",
    event_labels={
        "phase.created": _("Phase added"),
        "phase.deleted": _("Phase deleted"),
        "phase.edited": _("Phase edited"),
        "phase.ended": _("Phase ended"),
        "phase.skipped": _("Phase's start or end skipped"),
        "phase.started": _("Phase started"),
    },
    invariants=(story_audit.phases_alternate, story_audit.phases_keep_their_times),
)

TIMED_MESSAGES = System(
    subject="timed_message",
    model=TimedMessage,
    settle=timed_messages.settle,
    clone=timed_messages.clone_messages,
    postponed=timed_messages.follow_postponement,
    restart=timed_messages.restart,
    timeline=timed_messages.plans,
    gm_routers=(".api.timed_messages.gm_router",),
    event_labels={
        "timed_message.deleted": _("Timed message deleted"),
        "timed_message.edited": _("Timed message edited"),
        "timed_message.planned": _("Timed message planned"),
        "timed_message.postponed": _("Timed message planned again"),
        "timed_message.sent": _("Timed message sent"),
        "timed_message.skipped": _("Timed message skipped"),
    },
    invariants=(story_audit.messages_go_once, story_audit.sent_messages_went_out),
    waiting=Q(state=TimedMessage.State.WAITING),
)
