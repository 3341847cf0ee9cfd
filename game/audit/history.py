"""What the event log must say."""

from collections.abc import Iterator

from world.models import Game


def gapless_events(game: Game) -> Iterator[str]:
    last = 0
    for number in game.events.order_by("number").values_list("number", flat=True).iterator():
        if number != last + 1:
            yield f"The history jumps from event {last} to event {number}."
        last = number
    if last != game.last_event_number:
        yield f"The history ends at event {last}, but the game has counted {game.last_event_number}."
