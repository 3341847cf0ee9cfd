"""The bags, against the history of what went in and out."""

from collections.abc import Generator, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Count, Q

from world.engine.history import Detail, in_flat_memory, key_text
from world.models import BagEntry, Game
from world.models.games import INVENTORY_SLOTS

# These and events marked `lost` take their `entry` out of a bag. Any other event with one puts it in.
LOSSES = ("bag.discarded", "bag.taken_away")


class Move(NamedTuple):
    entry: str | None
    number: int
    kind: str
    label: str
    player: str | None
    lost: str | None
    giver: str | None

    @property
    def is_loss(self) -> bool:
        return self.kind in LOSSES or self.lost not in (None, "0", "false")


def every_item_in_one_bag(game: Game) -> Iterator[str]:
    """An item that left a bag enters another only from the hand that gave it, and is then no find.

    The database sorts the history by item, so that only one item's moves are in memory at a time.
    """
    deleted = {
        one
        for (one,) in in_flat_memory(
            game.events_since_reset.filter(kind="player.deleted"), key_text("player_id")
        )
    }
    entries = BagEntry.objects.filter(player__game=game)
    columns = ("pk", key_text("player_id"), "slot", "found")
    held = {str(pk): rest for pk, *rest in in_flat_memory(entries, *columns)}

    def holds(entry_id: Any) -> str:
        entry = entries.select_related("player", "item").get(pk=entry_id)
        return f"{entry.player} holds {entry.item}"

    for entry_id, group in groupby(_moves(game), attrgetter("entry")):
        moves = list(group)
        gain = yield from _in_and_out(moves)
        yield from _unbroken_chain(moves) if entry_id else ()
        if entry_id not in held:
            if gain and gain.player not in deleted:
                yield f"What event {gain.number} gave ({gain.label}) is in no bag, and was not discarded."
            continue
        holder, slot, is_find = held[entry_id]
        if is_find and any(move.kind == "bag.received" for move in moves):
            yield f"{holds(entry_id)} as a find, but received it."
        if gain:
            del held[entry_id]
            if gain.player != holder:
                yield f"{holds(entry_id)}, which event {gain.number} gave to someone else."
            elif slot is None:
                yield f"{holds(entry_id)} in no slot."
    for entry_id, (_holder, slot, _is_find) in held.items():
        # A quest's reward has no event while it waits for a slot.
        if slot is not None:
            yield f"{holds(entry_id)}, which the history does not account for."


def _moves(game: Game) -> Iterator[Move]:
    events = game.events_since_reset.annotate(entry=Detail("entry")).filter(
        Q(entry__isnull=False) | Q(kind__in=LOSSES)
    )
    columns = ("entry", "number", "kind", "label", key_text("player_id"), Detail("lost"), Detail("giver"))
    return map(Move._make, in_flat_memory(events.order_by("entry", "number"), *columns))


def _in_and_out(moves: list[Move]) -> Generator[str, None, Move | None]:
    """Returns the gain that no loss has followed."""
    gain = None
    for move in moves:
        if move.is_loss:
            if gain is None or gain.player != move.player:
                yield f"Event {move.number} takes {move.label} out of a bag that did not hold it."
            gain = None
        else:
            if gain:
                yield f"Events {gain.number} and {move.number} give the same item."
            gain = move
    return gain


def _unbroken_chain(moves: list[Move]) -> Iterator[str]:
    loss = None
    for move in moves:
        if move.is_loss:
            loss = move
            continue
        if move.kind == "bag.received":
            if not loss or loss.kind != "bag.passed_on" or loss.player != (move.giver or "").replace("-", ""):
                yield f"Event {move.number} receives {move.label} from someone who did not pass it on."
        elif loss and (loss.kind, move.kind) != ("bag.taken_away", "dispute.moved"):
            yield f"Event {move.number} brings back {loss.label}, which left with event {loss.number}."
        loss = None
    if loss and loss.kind == "bag.passed_on":
        yield f"Event {loss.number} passes {loss.label} on, but nobody received it."


def slots(game: Game) -> Iterator[str]:
    entries = BagEntry.objects.filter(player__game=game).exclude(slot=None)
    # Not the game's own number of slots: a GM may shrink the bags under what they hold.
    for entry in entries.exclude(slot__range=INVENTORY_SLOTS).select_related("player", "item"):
        yield f"{entry.player} holds {entry.item} in slot {entry.slot}, which no bag has."
    shared = entries.values_list("player", "player__name", "slot").annotate(count=Count("pk"))
    for _player, name, slot, count in shared.filter(count__gt=1):
        yield f"{name} holds {count} items in slot {slot}."
