"""The bags, against the history of what went in and out."""

from collections.abc import Iterator

from django.db.models import Count, Q

from world.models import BagEntry, Event, Game
from world.models.games import INVENTORY_SLOTS

# These and events marked `lost` take their `entry` out of a bag. Any other event with one puts it in.
LOSSES = ("bag.discarded", "bag.taken_away")


def every_item_in_one_bag(game: Game) -> Iterator[str]:
    owed: dict[str, Event] = {}
    deleted_players = set()
    moves = game.events.filter(Q(data__has_key="entry") | Q(kind__in=[*LOSSES, "player.deleted"]))
    for event in moves.order_by("number").iterator():
        entry_id = event.data.get("entry")
        if event.kind == "player.deleted":
            deleted_players.add(event.player_id)
        elif event.kind in LOSSES or event.data.get("lost"):
            if owed.pop(entry_id, None) is None:
                yield f"Event {event.number} takes {event.label} out of a bag that did not hold it."
        elif entry_id:
            if entry_id in owed:
                yield f"Events {owed[entry_id].number} and {event.number} give the same item."
            owed[entry_id] = event

    for entry in BagEntry.objects.filter(player__game=game).select_related("player", "item").iterator():
        gain = owed.pop(str(entry.pk), None)
        # A quest's reward has no event while it waits for a slot.
        if gain is None and entry.slot is not None:
            yield f"{entry.player} holds {entry.item}, which the history does not account for."
        elif gain and gain.player_id != entry.player_id:
            yield f"{entry.player} holds {entry.item}, which event {gain.number} gave to someone else."
        elif gain and entry.slot is None:
            yield f"{entry.player} holds {entry.item} in no slot."
    for gain in owed.values():
        if gain.player_id not in deleted_players:
            yield f"What event {gain.number} gave ({gain.label}) is in no bag, and was not discarded."


def slots(game: Game) -> Iterator[str]:
    entries = BagEntry.objects.filter(player__game=game).exclude(slot=None)
    # Not the game's own number of slots: a GM may shrink the bags under what they hold.
    for entry in entries.exclude(slot__range=INVENTORY_SLOTS).select_related("player", "item"):
        yield f"{entry.player} holds {entry.item} in slot {entry.slot}, which no bag has."
    shared = entries.values_list("player", "player__name", "slot").annotate(count=Count("pk"))
    for _player, name, slot, count in shared.filter(count__gt=1):
        yield f"{name} holds {count} items in slot {slot}."
