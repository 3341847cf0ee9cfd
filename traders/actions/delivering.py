"""The objective `deliver`. It uses the item up, so bought and received ones count too."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from traders.actions.visiting import visit
from traders.models import DeliverTarget, Trader
from world.actions.inventory import deliver_waiting_rewards
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.geo.fixes import Fix
from world.models import Item, Player
from world.quests.actions.progress import Step, set_tally, steps_in, steps_of
from world.quests.models import Quest
from world.quests.queries.records import record_of

DELIVER = "deliver"


class Order(NamedTuple):
    """What one objective still wants brought to a trader."""

    step: Step
    item: Item

    @property
    def missing(self) -> int:
        return self.step.objective.needed - self.step.tally


def orders_for(player: Player, trader: Trader) -> list[Order]:
    """Only reads."""
    targets = DeliverTarget.objects.filter(trader=trader)
    quests = trader.game.quests.filter(objectives__in=targets.values("objective")).distinct()
    if not (quests := quests.select_related("phase").prefetch_related("objectives")):
        return []
    record, now = record_of(player), timezone.now()
    still_open = (quest for quest in quests if quest.state_at(now) == Quest.State.OPEN)
    return _orders(trader, (step for quest in still_open for step in steps_in(record, quest)))


def deliver(*, player: Player, trader_id: UUID, fix: Fix, quest_id: UUID | None = None) -> Counter[Item]:
    """Hands in, unpaid, as much as the player's quests want here. Answers what was taken."""
    with visit(player, trader_id, DELIVER, fix) as (lock, player, trader):
        orders = [one for one in _due(lock, player, trader) if quest_id in (None, one.step.quest.pk)]
        if not orders:
            raise Refusal(Code.NOT_AVAILABLE, _("None of your quests wants anything delivered here."))
        # Read once, so that one order's reward is not taken for the next. Finds are kept if they can be.
        carried = list(player.bag.exclude(slot=None).order_by("found", "slot"))
        bag = list(filter(trader.takes, carried))
        taken: Counter[Item] = Counter()
        for order in orders:
            entries = [entry for entry in bag if entry.item_id == order.item.pk][: order.missing]
            for entry in entries:
                bag.remove(entry)
                lock.emit(
                    "bag.delivered", order.item, player=player, lost=True, entry=entry.pk, trader=trader.name
                )
                entry.delete()
            if entries:
                taken[order.item] += len(entries)
                set_tally(lock, order.step, order.step.tally + len(entries))
        if not taken and {entry.item_id for entry in carried} & {order.item.pk for order in orders}:
            raise Refusal(Code.NOT_AVAILABLE, _("What was bought here does not count as a delivery."))
        if not taken:
            raise Refusal(Code.NOT_AVAILABLE, _("You carry nothing that is wanted here."))
        deliver_waiting_rewards(lock, player)
    return taken


def count_sales(lock: Lock, player: Player, trader: Trader, item_ids: Iterable[UUID]) -> None:
    """Each thing sold serves one objective, as it would if it were delivered."""
    sold = Counter(item_ids)
    if not sold or not DeliverTarget.objects.filter(trader=trader, item__in=sold).exists():
        return
    for order in _due(lock, player, trader):
        if count := min(sold[order.item.pk], order.missing):
            sold[order.item.pk] -= count
            set_tally(lock, order.step, order.step.tally + count)


def _due(lock: Lock, player: Player, trader: Trader) -> list[Order]:
    return _orders(trader, steps_of(lock, player, lambda objective: objective.kind == DELIVER))


def _orders(trader: Trader, steps: Iterable[Step]) -> list[Order]:
    targets = DeliverTarget.objects.filter(trader=trader).select_related("item")
    items = {target.objective_id: target.item for target in targets}
    orders = (Order(step, items[step.objective.pk]) for step in steps if step.objective.pk in items)
    return sorted(orders, key=lambda order: (order.step.quest.created_at, order.step.objective.pk))
