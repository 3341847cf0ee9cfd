"""For the systems' invariants and scores, which read the history."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count

from world.models import Event, Game


@dataclass(frozen=True)
class NothingTwice:
    """An invariant: each kind of event happens to a thing once, until one of its others has."""

    once_until: Mapping[str, Collection[str]]
    # These may start every thing anew without naming it.
    resets: Collection[str] = ()
    # Whether the later of two such events really repeats the earlier.
    repeats: Callable[[Event, Event], bool] = lambda earlier, later: True

    def __call__(self, game: Game) -> Iterator[str]:
        allows = defaultdict(list)
        for kind, causes in self.once_until.items():
            for cause in causes:
                allows[cause].append(kind)
        spent: dict[tuple[str, str], Event] = {}
        events = game.events.filter(kind__in={*self.once_until, *allows, *self.resets})
        for event in events.order_by("number").iterator():
            if event.kind in self.resets:
                spent.clear()
            for kind in allows[event.kind]:
                spent.pop((kind, event.subject_id), None)
            if event.kind in self.once_until:
                earlier = spent.get((event.kind, event.subject_id))
                if earlier and self.repeats(earlier, event):
                    numbers = f"events {earlier.number} and {event.number}"
                    yield f"{event.kind} happened twice to {event.label}: {numbers}."
                spent[event.kind, event.subject_id] = event


def count_of(kind: str) -> Callable[[Game], Mapping[UUID, int]]:
    """A score: how many events of this kind name each player."""

    def count(game: Game) -> Mapping[UUID, int]:
        counts = game.events.filter(kind=kind).values_list("player_id").annotate(Count("pk"))
        return {player_id: count for player_id, count in counts if player_id}

    return count
