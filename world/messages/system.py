from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.engine.panels import Fields
from world.engine.plans import ask_plans
from world.engine.systems import System
from world.games.signals import row_postponed, row_reset
from world.messages import audit, queries
from world.messages.actions import timed_messages
from world.messages.models import TimedMessage

MESSAGES = System(
    gm_routers=(".api.messages.gm_router", ".api.phones.gm_router"),
    player_routers=(".api.messages.player_router", ".api.phones.player_router"),
    event_labels={
        "broadcast.sent": _("Message sent to everyone"),
        "message.answered": _("Answer to a message"),
        "message.sent": _("Message sent"),
    },
)

TIMED_MESSAGES = System(
    subject="timed_message",
    receivers=(
        row_postponed.calls(timed_messages.follow_postponement),
        row_reset.calls(timed_messages.restart),
        ask_plans.calls(timed_messages.plans),
    ),
    model=TimedMessage,
    settle=timed_messages.settle,
    clone=timed_messages.clone_messages,
    gm_routers=(".api.timed_messages.gm_router",),
    player_routers=(".api.timed_messages.player_router",),
    game_fields=Fields(queries.PlanVersion, queries.plan_version, subjects=("timed_message",)),
    event_labels={
        "timed_message.deleted": _("Timed message deleted"),
        "timed_message.edited": _("Timed message edited"),
        "timed_message.planned": _("Timed message planned"),
        "timed_message.postponed": _("Timed message planned again"),
        "timed_message.sent": _("Timed message sent"),
        "timed_message.skipped": _("Timed message skipped"),
    },
    invariants=(audit.messages_go_once, audit.sent_messages_went_out),
    waiting=Q(state=TimedMessage.State.WAITING),
)
