from collections import defaultdict
from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from world.db import bulk
from world.db.compiled import compiled
from world.engine.batches import ROWS_A_STATEMENT
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.models import BagEntry, Find, Item, Player


def free_slot(lock: Lock, player: Player) -> int | None:
    return first_free_slot(lock, set(_used_slots(player.pk)))


def first_free_slot(lock: Lock, used: Collection[int | None]) -> int | None:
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


def slots_used_by(players: Sequence[Player]) -> dict[UUID, set[int | None]]:
    used: dict[UUID, set[int | None]] = defaultdict(set)
    for start in range(0, len(players), ROWS_A_STATEMENT):
        carried = BagEntry.objects.filter(player__in=players[start : start + ROWS_A_STATEMENT]).exclude(
            slot=None
        )
        for player_id, slot in carried.order_by().values_list("player_id", "slot"):
            used[player_id].add(slot)
    return used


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
