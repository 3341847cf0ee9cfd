"""What must hold of phases and timed messages."""

from collections.abc import Iterator

from world.engine.history import NothingTwice
from world.models import Game, Phase
from world.models.phases import TimedMessage

phases_alternate = NothingTwice(
    {"phase.started": ("phase.ended",), "phase.ended": ("phase.started", "phase.edited")}
)
messages_go_once = NothingTwice({"timed_message.sent": ("timed_message.postponed",)})


def phases_keep_their_times(game: Game) -> Iterator[str]:
    for phase in Phase.objects.filter(game=game):
        if phase.calendar_at != phase.next_change_at or (phase.calendar_at and not phase.due_at):
            yield f"The phase {phase} should change at {phase.next_change_at}, but is due at {phase.due_at}."
        if phase.state == Phase.State.RUNNING and (phase.ended_at or not phase.started_at):
            yield f"The phase {phase} is running, but has ended or never started."


def sent_messages_went_out(game: Game) -> Iterator[str]:
    if sent := list(TimedMessage.objects.filter(game=game, state=TimedMessage.State.SENT)):
        recorded = set(game.events.filter(kind="timed_message.sent").values_list("subject_id", flat=True))
        for message in sent:
            if str(message.pk) not in recorded:
                yield f"The timed message “{message}” counts as sent, but the history does not have it."
