from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from django.utils import timezone

from world.engine.lock import Lock
from world.engine.signals import Signal
from world.engine.systems import declared
from world.models import Game


@dataclass(frozen=True)
class HeldUp:
    """What a pause keeps from happening until the resume, when a GM may skip it."""

    id: str
    # What the resume would do, in a sentence.
    outcome: str
    skip: Callable[[Lock], None]


@dataclass(frozen=True)
class Plan:
    """A line of the console's timeline."""

    # What it is, such as "Emission", and what the GM called it.
    kind: str
    name: str
    # None if it waits for a GM.
    starts_at: datetime | None
    ends_at: datetime | None
    # "waiting", "running" or "ended". What has ended with no start never took place.
    state: str
    # The GM routes that start it now and end it now, while they would.
    start_route: str = ""
    end_route: str = ""
    # Shown under the name, and before a GM starts it.
    detail: str = ""
    # On the button of `start_route`, if not "Start now".
    start_label: str = ""
    held_up: HeldUp | None = None


# For the console's timeline, which asks again after each event about the system's `subject`.
ask_plans = Signal[[Game], Iterable[Plan]]()
NEVER = datetime.max.replace(tzinfo=UTC)


def plans_of(game: Game) -> list[Plan]:
    """In order of time, and then those that wait for a GM."""
    plans = [plan for answer in ask_plans.send(game) for plan in answer]
    if game.over_since(timezone.now()):
        plans = [replace(plan, start_route="", end_route="", held_up=None) for plan in plans]
    return sorted(plans, key=lambda plan: plan.starts_at or NEVER)


def subjects() -> list[str]:
    """Events about these may change the timeline."""
    return [system.subject for system in declared() if ask_plans.receivers_in(system)]
