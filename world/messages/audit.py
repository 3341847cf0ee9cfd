"""What must hold of timed messages."""

from collections.abc import Iterator

from world.engine.history import NothingTwice
from world.messages.models import TimedMessage
from world.models import Game

messages_go_once = NothingTwice({"timed_message.sent": ("timed_message.postponed",)})


def sent_messages_went_out(game: Game) -> Iterator[str]:
    if sent := list(TimedMessage.objects.filter(game=game, state=TimedMessage.State.SENT)):
        recorded = set(game.events.filter(kind="timed_message.sent").values_list("subject_id", flat=True))
        for message in sent:
            if str(message.pk) not in recorded:
                yield f"The timed message “{message}” counts as sent, but the history does not have it."
