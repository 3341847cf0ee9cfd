from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current, next_number
from world.actions.inventory import (
    entry_in,
    first_free_slot,
    forget_find,
    free_slot,
    put_in_bag,
    remove_from_bag,
    slots_used_by,
)
from world.actions.playing import turn_of
from world.actions.quests import count_toward_quests
from world.db import bulk
from world.engine.batches import ROWS_A_STATEMENT, long_work
from world.engine.lock import Lock, locked, once_released
from world.models import BagEntry, Item, Player

AnyItem = TypeVar("AnyItem", bound=Item)


def save_item(*, item: AnyItem, by: str = "", **values: Any) -> AnyItem:
    """Create the item if it is unsaved, else edit it."""
    with locked(item.game_id, by=by) as lock:
        is_new = item._state.adding
        item = item if is_new else current(lock, item)
        item.named_by_gm |= "name" in assign(lock, item, values)
        _require_own_identity(item)
        item.save()
        lock.emit("item.created" if is_new else "item.edited", item)
    return item


def _require_own_identity(item: Item) -> None:
    """Files and commands know artifact types by name, and collectibles by number."""
    others = Item.objects.filter(game_id=item.game_id, kind=item.kind).exclude(pk=item.pk)
    if item.kind == Item.Kind.ARTIFACT:
        if others.filter(name=item.name).exists():
            raise ValidationError({"name": _("This game already has a type with that name.")})
    elif item.number is None:
        item.number = next_number(others)
    elif others.filter(number=item.number).exists():
        raise ValidationError({"number": _("This game already has an item with that number.")})


def delete_item(*, item: Item, by: str = "") -> None:
    """Raises `RestrictedError` while a bag, a spawn or a quest holds it."""
    with locked(item.game_id, by=by) as lock:
        lock.emit("item.deleted", item)
        item.delete()


def grant_item(*, player: Player, item: Item, by: str = "") -> BagEntry:
    """It counts toward quests, since it usually stands in for a pickup that went wrong."""
    with locked(player.game_id, by=by) as lock:
        player, item = current(lock, player), current(lock, item)
        slot = free_slot(lock, player)
        if slot is None:
            raise ValidationError({"item_id": _("This player's bag is full.")})
        entry = put_in_bag(lock, player, item, slot)
        notice = gettext_noop("A game master has given you an item.")
        lock.emit("bag.granted", item, player=player, entry=entry.pk, to=player.name, notice=notice)
        count_toward_quests(lock, player, item.pk)
    return entry


def take_item(*, player: Player, entry_id: UUID, by: str = "") -> None:
    with locked(player.game_id, by=by) as lock:
        entry = player.bag.get(pk=entry_id)
        forget_find(entry)
        remove_from_bag(lock, player, entry, "bag.taken_away")


def follow_bag_size(lock: Lock, changed: set[str]) -> None:
    """As `deliver_waiting_rewards` for everyone. A crowd is served in batches."""
    if "inventory_slots" not in changed:
        return
    waiting = BagEntry.objects.filter(player__game=lock.game, slot=None).order_by("acquired_at")
    keys, game_id, by = list(waiting.values_list("pk", flat=True)), lock.game.pk, lock.by

    def in_batches() -> None:
        # If this is interrupted, a reward still arrives with its owner's next free slot.
        with long_work(game_id, by=by) as work:
            for part in work.chunks(keys, ROWS_A_STATEMENT):
                _deliver_all(work.lock, waiting.filter(pk__in=part))

    if len(keys) > ROWS_A_STATEMENT:
        once_released(in_batches)
    else:
        _deliver_all(lock, waiting)


def _deliver_all(lock: Lock, waiting: QuerySet[BagEntry]) -> None:
    rows = list(waiting.values_list("pk", "player_id", "item_id"))
    players = {player_id: Player(pk=player_id) for _pk, player_id, _item_id in rows}
    items = Item.objects.in_bulk({item_id for _pk, _player_id, item_id in rows})
    used, slots = slots_used_by(list(players.values())), {}
    for pk, player_id, item_id in rows:
        if (slot := first_free_slot(lock, used[player_id])) is not None:
            used[player_id].add(slot)
            slots[pk] = slot
            lock.emit("bag.rewarded", items[item_id], player=players[player_id], entry=pk)
    bulk.set_column(BagEntry, "slot", slots)


def discard(*, player: Player, slot: int, entry_id: UUID | None = None) -> None:
    """With `entry_id`, a repeated request cannot hit whatever has moved into the slot since."""
    with turn_of(player) as (lock, player):
        remove_from_bag(lock, player, entry_in(player, slot, entry_id), "bag.discarded")
