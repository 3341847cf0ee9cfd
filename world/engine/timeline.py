"""What is planned in a game, by the core and by the systems."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.engine.plans import Plan
from world.engine.systems import System, declared
from world.models import Game, Phase, Team
from world.models.phases import TimedMessage

NEVER = datetime.max.replace(tzinfo=UTC)


def plans_of(game: Game) -> list[Plan]:
    """In order of time, and then those that wait for a GM."""
    plans = [plan for system in declared() for plan in system.timeline(game)]
    if game.over_since(timezone.now()):
        plans = [replace(plan, start_route="", end_route="") for plan in plans]
    return sorted(plans, key=lambda plan: plan.starts_at or NEVER)


def subjects() -> list[str]:
    """Events about these may change the timeline."""
    return [system.subject for system in declared() if system.timeline is not System.timeline]


def phase_plans(game: Game) -> Iterator[Plan]:
    for phase in Phase.objects.filter(game=game):
        is_running, has_ended = phase.state == Phase.State.RUNNING, phase.state == Phase.State.ENDED
        starts_at, ends_at = phase.starts_at, phase.ends_at
        if is_running or has_ended:
            starts_at, ends_at = phase.started_at, phase.ended_at or phase.next_change_at
        yield Plan(
            capfirst(_("phase")),
            phase.name,
            starts_at,
            ends_at,
            phase.state,
            start_route="" if is_running else f"phases/{phase.pk}/start",
            end_route=f"phases/{phase.pk}/end" if is_running else "",
            detail=phase.message and _("Message to all: %(text)s") % {"text": phase.message},
            start_label=_("Start again") if has_ended and phase.started_at else "",
        )


def message_plans(game: Game) -> Iterator[Plan]:
    teams = list(Team.objects.filter(game=game))
    for message in TimedMessage.objects.filter(game=game):
        is_waiting = message.state == TimedMessage.State.WAITING
        names = ", ".join(team.name for team in teams if str(team.pk) in message.team_ids)
        yield Plan(
            _("Urgent message") if message.urgent else capfirst(_("message")),
            message.text,
            message.at if is_waiting else message.sent_at,
            None,
            "waiting" if is_waiting else "ended",
            start_route="" if message.sent_at else f"timed-messages/{message.pk}/send",
            detail=names and _("Only for %(teams)s") % {"teams": names},
            start_label=_("Send now"),
        )
