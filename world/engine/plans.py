from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from world.engine.lock import Lock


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
