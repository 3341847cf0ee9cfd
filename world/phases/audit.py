"""What must hold of phases and timed messages."""

from collections.abc import Iterator

from world.engine.history import NothingTwice
from world.models import Game, Phase

phases_alternate = NothingTwice(
    {"phase.started": ("phase.ended",), "phase.ended": ("phase.started", "phase.edited")}
)


def phases_keep_their_times(game: Game) -> Iterator[str]:
    for phase in Phase.objects.filter(game=game):
        if phase.calendar_at != phase.next_change_at or (phase.calendar_at and not phase.due_at):
            yield f"The phase {phase} should change at {phase.next_change_at}, but is due at {phase.due_at}."
        if phase.state == Phase.State.RUNNING and (phase.ended_at or not phase.started_at):
            yield f"The phase {phase} is running, but has ended or never started."
