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
        elif _is_loss(event):
            gain = owed.pop(entry_id, None)
            if gain is None or gain.player_id != event.player_id:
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


def unbroken_chains(game: Game) -> Iterator[str]:
    """An item that left a bag enters another only from the hand that gave it, and is then no find."""
    left: dict[str, Event] = {}
    received = set()
    for event in game.events.filter(data__has_key="entry").order_by("number").iterator():
        if not (entry_id := event.data["entry"]):
            continue
        if _is_loss(event):
            left[entry_id] = event
            continue
        loss = left.pop(entry_id, None)
        if event.kind == "bag.received":
            received.add(entry_id)
            if not loss or loss.kind != "bag.passed_on" or str(loss.player_id) != event.data.get("giver"):
                yield f"Event {event.number} receives {event.label} from someone who did not pass it on."
        elif loss and (loss.kind, event.kind) != ("bag.taken_away", "dispute.moved"):
            yield f"Event {event.number} brings back {loss.label}, which left with event {loss.number}."
    for loss in left.values():
        if loss.kind == "bag.passed_on":
            yield f"Event {loss.number} passes {loss.label} on, but nobody received it."
    for entry in BagEntry.objects.filter(player__game=game, found=True).select_related("player", "item"):
        if str(entry.pk) in received:
            yield f"{entry.player} holds {entry.item} as a find, but received it."


def _is_loss(event: Event) -> bool:
    return event.kind in LOSSES or bool(event.data.get("lost"))


def slots(game: Game) -> Iterator[str]:
    entries = BagEntry.objects.filter(player__game=game).exclude(slot=None)
    # Not the game's own number of slots: a GM may shrink the bags under what they hold.
    for entry in entries.exclude(slot__range=INVENTORY_SLOTS).select_related("player", "item"):
        yield f"{entry.player} holds {entry.item} in slot {entry.slot}, which no bag has."
    shared = entries.values_list("player", "player__name", "slot").annotate(count=Count("pk"))
    for _player, name, slot, count in shared.filter(count__gt=1):
        yield f"{name} holds {count} items in slot {slot}."
