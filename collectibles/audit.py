"""What must hold of collectibles, whatever has crashed."""

from datetime import timedelta

from django.db.models import Q

from world.engine.history import NothingTwice
from world.models import Event

WAITING = Q(available=False) | Q(evolve_at__isnull=False) | Q(start_hour__isnull=False)
# If the server was off while a collectible's hours were over, it comes back without having been hidden.
SHORTEST_CLOSURE = timedelta(minutes=30)
_REDEFINED = "room.collectible_edited"


def _repeats(earlier: Event, event: Event) -> bool:
    if event.kind == "collectible.evolved":
        return earlier.data.get("item") == event.data.get("item")
    return event.kind != "collectible.respawned" or event.at - earlier.at < SHORTEST_CLOSURE


nothing_twice = NothingTwice(
    {
        "collectible.taken": {_REDEFINED, "collectible.respawned"},
        "collectible.respawned": {_REDEFINED, "collectible.taken", "collectible.hidden"},
        "collectible.evolved": {_REDEFINED, "collectible.respawned"},
    },
    resets={
        "collectible.room_reset",
        "import.loaded",
        "game.edited",
        "evolution.created",
        "evolution.edited",
    },
    repeats=_repeats,
)
