"""What the event log must say."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from artifacts.models import Pickup
from world.models import Event, Game

_REPLANNED = {"artifact.edited", "artifact.rescheduled"}
_REDEFINED = {"room.collectible_edited"}
# Each of these happens to a thing once, until one of the others has happened to it.
ONCE_UNTIL = {
    "artifact.appeared": {*_REPLANNED, "artifact.pooled", "artifact.scattered"},
    "artifact.respawned": {*_REPLANNED, "artifact.picked_up"},
    "artifact.expired": {*_REPLANNED, "artifact.revived"},
    "artifact.claim_lapsed": {"artifact.claimed"},
    "emission.warned": set(),
    "emission.struck": set(),
    "npc.spawned": {"npc.slain", "npc.removed", "npc.repaired"},
    "npc.slain": {"npc.spawned", "npc.repaired"},
    "collectible.taken": {*_REDEFINED, "collectible.respawned"},
    "collectible.respawned": {*_REDEFINED, "collectible.taken", "collectible.hidden"},
    "collectible.evolved": {*_REDEFINED, "collectible.respawned"},
}
ALLOWS = {
    cause: [kind for kind, causes in ONCE_UNTIL.items() if cause in causes]
    for cause in set().union(*ONCE_UNTIL.values())
}
# These may lay collectibles down anew without naming them.
RESETS = {"collectible.room_reset", "import.loaded", "game.edited", "evolution.created", "evolution.edited"}
# If the server was off while a collectible's hours were over, it comes back without having been hidden.
SHORTEST_CLOSURE = timedelta(minutes=30)


def gapless_events(game: Game) -> Iterator[str]:
    last = 0
    for number in game.events.order_by("number").values_list("number", flat=True).iterator():
        if number != last + 1:
            yield f"The history jumps from event {last} to event {number}."
        last = number
    if last != game.last_event_number:
        yield f"The history ends at event {last}, but the game has counted {game.last_event_number}."


def one_winner(game: Game) -> Iterator[str]:
    winners = dict(Pickup.objects.filter(game=game).values_list("marker_id", "player_id"))
    wins = defaultdict(list)
    for event in game.events.filter(kind="artifact.picked_up").order_by("number").iterator():
        wins[event.data.get("marker")].append(event)
    for marker, (first, *others) in wins.items():
        for event in others:
            yield f"{event.label} has two winners: events {first.number} and {event.number}."
        # A deleted player leaves a pickup with no winner.
        if marker not in winners or winners[marker] not in (None, first.player_id):
            yield f"The pickup of {first.label} in event {first.number} is not on record for its winner."
    for marker in sorted(winners.keys() - wins.keys()):
        yield f"The pickup of marker {marker} is not in the history."


def nothing_twice(game: Game) -> Iterator[str]:
    """No timer fired twice, and nothing was slain or taken twice."""
    spent: dict[tuple[str, str], Event] = {}
    for event in game.events.filter(kind__in={*ONCE_UNTIL, *ALLOWS, *RESETS}).order_by("number").iterator():
        if event.kind in RESETS:
            spent = {key: one for key, one in spent.items() if one.subject != "collectible"}
        for kind in ALLOWS.get(event.kind, ()):
            spent.pop((kind, event.subject_id), None)
        if event.kind in ONCE_UNTIL:
            earlier = spent.get((event.kind, event.subject_id))
            if earlier and _repeats(earlier, event):
                numbers = f"events {earlier.number} and {event.number}"
                yield f"{event.kind} happened twice to {event.label}: {numbers}."
            spent[event.kind, event.subject_id] = event


def _repeats(earlier: Event, event: Event) -> bool:
    if event.kind == "collectible.evolved":
        return earlier.data.get("item") == event.data.get("item")
    return event.kind != "collectible.respawned" or event.at - earlier.at < SHORTEST_CLOSURE
