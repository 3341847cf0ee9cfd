"""Ways to make money, or XP, for ever."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from django.db.models import BigIntegerField, Count, Prefetch, Q, prefetch_related_objects
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from traders.actions.delivering import DELIVER
from traders.models import DeliverTarget, Stock, Trader, traders_of
from world.engine.flaws import Flaw
from world.models import ForTeams, Game
from world.quests.models import Quest
from world.quests.queries.objectives import VISIT


class Errand(NamedTuple):
    """A quest that can be repeated without end, and takes nothing but goods and walking."""

    quest: Quest
    wants: list[DeliverTarget]
    # How many players a round pays.
    paid: int

    def lacks(self, target: DeliverTarget, reward_of: "Errand") -> int:
        """How many a round needs on top of what that errand's reward brings."""
        brought = reward_of.paid if reward_of.quest.reward_item_id == target.item_id else 0
        return max(target.objective.count - brought, 0)


def endless_money(game: Game) -> Iterator[Flaw]:
    traders = list(traders_of(game))
    if not traders:
        return
    errands = _errands(game)
    # Of a large market, only the few lines that can matter are read.
    is_cheap = Q(
        price__lt=Cast("item__value", BigIntegerField()) * max(one.buy_percent for one in traders) / 100
    )
    is_wanted = Q(item__in={target.item_id for errand in errands for target in errand.wants})
    lines = Stock.objects.filter(is_cheap | is_wanted).select_related("item")
    prefetch_related_objects(traders, Prefetch("stock", lines))
    for seller in traders:
        yield from _selling_back(seller, traders)
    yield from _feeding_each_other(errands)
    for errand in errands:
        yield from _paying_more_than_it_costs(errand, traders)


def _errands(game: Game) -> list[Errand]:
    endless = game.quests.filter(repeatable=True, max_completions=None)
    targets = DeliverTarget.objects.filter(objective__quest__in=endless)
    wants: dict[Quest, list[DeliverTarget]] = defaultdict(list)
    for target in targets.select_related("objective__quest__reward_item", "item", "trader"):
        wants[target.objective.quest].append(target)
    return [
        Errand(quest, own, _largest_team(quest) if quest.shared else 1)
        for quest, own in wants.items()
        if not quest.objectives.exclude(other_kind__in=(DELIVER, VISIT.name)).exists()
    ]


def _largest_team(quest: Quest) -> int:
    sizes = quest.game.teams.values_list("pk").annotate(size=Count("players"))
    return max([1, *(size for team_id, size in sizes if quest.is_for(team_id))])


def _feeding_each_other(errands: Sequence[Errand]) -> Iterator[Flaw]:
    """Rings of quests in which each reward is all that the next one wants."""
    left = {errand.quest: errand for errand in errands}
    while ring := _ring(list(left.values())):
        about = [*ring, *(target.trader for quest in ring for target in left[quest].wants)]
        if len(ring) == 1:
            text = _(
                "The repeatable quest “%(quest)s” rewards the %(item)s that it asks for, "
                "so players can finish it for ever at no cost."
            ) % {"quest": ring[0], "item": ring[0].reward_item}
        else:
            text = _(
                "These repeatable quests reward what the next one asks for, "
                "so players can finish them for ever at no cost: %(quests)s."
            ) % {"quests": " → ".join(map(str, ring))}
        yield Flaw(text, about)
        left = {quest: errand for quest, errand in left.items() if quest not in ring}


def _ring(errands: Sequence[Errand]) -> list[Quest]:
    order = TopologicalSorter({errand.quest: _feeders(errand, errands) for errand in errands})
    try:
        order.prepare()
    except CycleError as error:
        return error.args[1][1:]
    return []


def _feeders(errand: Errand, errands: Sequence[Errand]) -> list[Quest]:
    return [
        one.quest
        for one in errands
        if share_players(one.quest, errand.quest)
        and not any(errand.lacks(want, one) for want in errand.wants)
    ]


def _paying_more_than_it_costs(errand: Errand, traders: Sequence[Trader]) -> Iterator[Flaw]:
    quest = errand.quest
    usable = [trader for trader in traders if share_players(trader, quest)]
    lacking = {target: count for target in errand.wants if (count := errand.lacks(target, errand))}
    lines = {target: line for target in lacking if (line := _cheapest(target, usable))}
    if not lacking or len(lines) < len(lacking):
        return
    cost = sum(lines[target].price * count for target, count in lacking.items())
    # Selling the goods to the trader delivers them too.
    gain = sum(target.trader.pays_for(target.item) * target.objective.count for target in errand.wants)
    gain += quest.reward_money * errand.paid
    if (reward := quest.reward_item) and all(target.item != reward for target in errand.wants):
        gain += max((trader.pays_for(reward) for trader in usable), default=0) * errand.paid
    if gain > cost or (gain == cost and quest.reward_xp):
        sellers = list(dict.fromkeys(line.trader for line in lines.values()))
        text = _(
            "Players can buy what the repeatable quest “%(quest)s” asks for from %(sellers)s for %(cost)d "
            "and get %(gain)d for it, sale and reward together, round after round."
        ) % {"quest": quest, "sellers": ", ".join(map(str, sellers)), "cost": cost, "gain": gain}
        yield Flaw(text, [quest, *sellers, *(target.trader for target in errand.wants)])


def _cheapest(target: DeliverTarget, traders: Sequence[Trader]) -> Stock | None:
    """What a trader sold is no delivery to that trader."""
    others = (one for one in traders if one != target.trader and share_players(one, target.trader))
    lines = (line for one in others for line in one.stock.all() if line.item_id == target.item_id)
    return min((line for line in lines if line.count != 0), key=lambda line: line.price, default=None)


def _selling_back(seller: Trader, traders: Sequence[Trader]) -> Iterator[Flaw]:
    """Where a player gains by buying here. The seller's page names only the best buyer."""
    buyers = [one for one in traders if share_players(seller, one)]
    best = max(buyers, key=lambda one: (one.buy_percent, one == seller))
    for line in seller.stock.all():
        if line.count != 0 and line.price < best.pays_for(line.item):
            yield Flaw(_warning(seller, line, best), [seller])
            others = (one for one in buyers if one != seller and line.price < one.pays_for(line.item))
            yield from (Flaw(_warning(seller, line, one), [one]) for one in others)


def share_players(one: ForTeams, other: ForTeams) -> bool:
    return not (one.team_ids and other.team_ids) or bool(set(one.team_ids) & set(other.team_ids))


def _warning(seller: Trader, line: Stock, buyer: Trader) -> str:
    return _(
        "Players can buy %(item)s from %(seller)s for %(price)d and sell it to %(buyer)s for %(pays)d, "
        "at a profit."
    ) % {
        "item": line.item,
        "seller": seller,
        "price": line.price,
        "buyer": buyer,
        "pays": buyer.pays_for(line.item),
    }
