"""What follows when a postponed event has taken an emission's time along."""

from datetime import timedelta

from artifacts.models import Emission
from world.engine.dates import Moved
from world.engine.lock import Lock


def follow_postponement(lock: Lock, emission: Emission, moved: Moved) -> None:
    """A running warning is called off. One that now lies in the past never strikes."""
    is_ahead = emission.at - timedelta(seconds=emission.warning_seconds) > lock.now
    is_warning = emission.state == Emission.State.WARNING
    if (is_warning and is_ahead) or moved.comes_again(lock, emission, "at"):
        emission.state, emission.strikes_at = Emission.State.PLANNED, None
        lock.emit("emission.planned", emission)
    elif emission.state == Emission.State.PLANNED and emission.at <= lock.now:
        emission.state = Emission.State.OVER
        lock.emit("emission.skipped", emission)
