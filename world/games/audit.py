"""What the event log must say."""

from collections.abc import Iterator

from django.db.models import Count, Max, Min

from world.engine.history import in_flat_memory
from world.engine.systems import with_timers
from world.models import Game


def gapless_events(game: Game) -> Iterator[str]:
    # Numbers are unique in a game, so as many as the highest leave no gap.
    found = game.events.aggregate(count=Count("number"), first=Min("number"), last=Max("number"))
    last = found["last"] or 0
    if found["count"] != last or found["first"] not in (None, 1):
        before = 0
        for (number,) in in_flat_memory(game.events.order_by("number"), "number"):
            if number != before + 1:
                yield f"The history jumps from event {before} to event {number}."
            before = number
    if last != game.last_event_number:
        yield f"The history ends at event {last}, but the game has counted {game.last_event_number}."


def deadlines(game: Game) -> Iterator[str]:
    for system in with_timers():
        for row in system.rows.filter(system.waiting, game=game, due_at=None) if system.waiting else ():
            yield f"The {row._meta.verbose_name} {row} is waiting, but has no deadline."
