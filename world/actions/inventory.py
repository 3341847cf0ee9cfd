from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.actions.playing import turn_of
from world.db import bulk
from world.db.compiled import compiled
from world.engine.batches import ROWS_A_STATEMENT, long_work
from world.engine.lock import Lock, once_released
from world.engine.refusals import Code, Refusal
from world.models import BagEntry, Find, Item, Player, Quest


def free_slot(lock: Lock, player: Player) -> int | None:
    return _first_free(lock, set(_used_slots(player.pk)))


def _first_free(lock: Lock, used: Collection[int | None]) -> int | None:
    # Counted, because a GM may have shrunk the bag under items in its higher slots.
    if len(used) >= lock.game.inventory_slots:
        return None
    return next(slot for slot in range(1, len(used) + 2) if slot not in used)


@compiled
def _used_slots(player_id: UUID) -> QuerySet[BagEntry, int | None]:
    return BagEntry.objects.filter(player_id=player_id).exclude(slot=None).values_list("slot", flat=True)


def require_free_slot(lock: Lock, player: Player) -> int:
    slot = free_slot(lock, player)
    if slot is None:
        raise Refusal(Code.INVENTORY_FULL, _("Your bag is full. Discard something first."))
    return slot


def put_in_bag(
    lock: Lock, player: Player, item: Item, slot: int, *, found: bool = True, sold_by: UUID | None = None
) -> BagEntry:
    """The caller's event must name the player, or their PDA will not hear of it."""
    entry = BagEntry(player=player, item=item, slot=slot, found=found, sold_by=sold_by, acquired_at=lock.now)
    bulk.insert_all([entry])
    if found:
        note_find(lock, entry)
    return entry


def note_find(lock: Lock, entry: BagEntry) -> None:
    player, item = entry.player, entry.item
    find = Find(entry.pk, game=lock.game, player=player, team_id=player.team_id, item=item, value=item.value)
    bulk.insert_all([find])


def forget_find(entry: BagEntry) -> None:
    """For when a GM rules that its holder should not have had it."""
    if entry.found:
        Find.objects.filter(pk=entry.pk).delete()


def deliver_waiting_rewards(lock: Lock, player: Player) -> None:
    for entry in player.bag.filter(slot=None).select_related("item").order_by("acquired_at"):
        entry.slot = free_slot(lock, player)
        if entry.slot is None:
            return
        entry.save()
        lock.emit("bag.rewarded", entry.item, player=player, entry=entry.pk)


def reward_with_item(
    lock: Lock, players: Sequence[Player], item: Item, quest: Quest, *, together: bool = False
) -> None:
    """It waits for a free slot. Whoever has one has no other reward waiting.

    What a team won `together` is one find of the team's.
    """
    used = _slots_used_by(players)
    slots = [_first_free(lock, used[one.pk]) for one in players]
    ids, owners = [uuid4() for _one in players], [one.pk for one in players]
    entry = BagEntry(item=item, reward_for=quest, acquired_at=lock.now)
    bulk.insert_copies(entry, id=ids, player_id=owners, slot=slots)
    find = Find(game=lock.game, item=item, value=item.value)
    teams = [None if together and index else one.team_id for index, one in enumerate(players)]
    bulk.insert_copies(find, id=ids, player_id=owners, team_id=teams)
    for player, entry_id, slot in zip(players, ids, slots, strict=True):
        if slot is not None:
            lock.emit("bag.rewarded", item, player=player, entry=entry_id)


def follow_bag_size(lock: Lock) -> None:
    """As `deliver_waiting_rewards` for everyone. A crowd is served in batches."""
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
    used, slots = _slots_used_by(list(players.values())), {}
    for pk, player_id, item_id in rows:
        if (slot := _first_free(lock, used[player_id])) is not None:
            used[player_id].add(slot)
            slots[pk] = slot
            lock.emit("bag.rewarded", items[item_id], player=players[player_id], entry=pk)
    bulk.set_column(BagEntry, "slot", slots)


def _slots_used_by(players: Sequence[Player]) -> dict[UUID, set[int | None]]:
    used: dict[UUID, set[int | None]] = defaultdict(set)
    for start in range(0, len(players), ROWS_A_STATEMENT):
        carried = BagEntry.objects.filter(player__in=players[start : start + ROWS_A_STATEMENT]).exclude(
            slot=None
        )
        for player_id, slot in carried.order_by().values_list("player_id", "slot"):
            used[player_id].add(slot)
    return used


def discard(*, player: Player, slot: int, entry_id: UUID | None = None) -> None:
    """With `entry_id`, a repeated request cannot hit whatever has moved into the slot since."""
    with turn_of(player) as (lock, player):
        remove_from_bag(lock, player, entry_in(player, slot, entry_id), "bag.discarded")


def entry_in(player: Player, slot: int, entry_id: UUID | None) -> BagEntry:
    entry = player.bag.filter(slot=slot).select_related("item").first()
    if entry is None or entry_id not in (None, entry.pk):
        raise Refusal(Code.NOT_AVAILABLE, _("That is no longer in your bag."))
    return entry


def remove_from_bag(lock: Lock, player: Player, entry: BagEntry, event_kind: str) -> None:
    lock.emit(event_kind, entry.item, player=player, entry=entry.pk, lost=True)
    entry.delete()
    deliver_waiting_rewards(lock, player)


def pass_on(lock: Lock, entry: BagEntry, giver: Player, taker: Player, how: str) -> None:
    """From one bag to another, under the same id. Afterwards, deliver the giver's waiting rewards."""
    entry.player, entry.slot = taker, require_free_slot(lock, taker)
    entry.found, entry.reward_for, entry.acquired_at = False, None, lock.now
    entry.save()
    lock.emit("bag.passed_on", entry.item, player=giver, entry=entry.pk, lost=True, to=taker.name, how=how)
    lock.emit("bag.received", entry.item, player=taker, entry=entry.pk, giver=giver.pk, how=how)
