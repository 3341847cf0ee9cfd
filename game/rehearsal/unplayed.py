"""What arithmetic says of the objectives that a rehearsal does not play."""

import math
from collections.abc import Collection
from dataclasses import replace

from game.rehearsal.supply import supplies
from world.rehearsal.part import Goods
from world.rehearsal.script import Script, Side, Span, Task, Unplayed


def narrowed(script: Script, sides: Collection[Side], span: Span) -> Script:
    teams = frozenset(side.id for side in sides)
    return replace(script, for_teams=teams, since=span.begins, seconds=min(span.ends, script.seconds))


def capacity(script: Script, quest: Task, objective: Unplayed, sides: Collection[Side], span: Span) -> float:
    """How many could do it. Where no system says, everyone."""
    most = places(script, objective, sides, span)
    if goods := obtainable(script, quest, objective, sides, span):
        return min(most, goods.on_offer // objective.needed if goods.on_offer < math.inf else math.inf)
    return most


def places(script: Script, objective: Unplayed, sides: Collection[Side], span: Span) -> float:
    """For how many it counts, if they have what it takes."""
    for part, set_up in script.set_ups.items():
        if count := part.capacities.get(objective.kind):
            return count(narrowed(script, sides, span), set_up, objective.target_ids)
    return math.inf


def obtainable(
    script: Script, quest: Task, objective: Unplayed, sides: Collection[Side], span: Span
) -> Goods | None:
    """The item that it uses up, and the most that players could come by in any way before the span ends."""
    until = narrowed(script, sides, Span(0, span.ends))
    if not (goods := unspawned(until, quest, objective, sides)):
        return None
    if goods.on_offer == math.inf:
        return goods
    return Goods(goods.item_id, goods.on_offer + supplies(until)[goods.item_id].most)


def unspawned(script: Script, quest: Task, objective: Unplayed, sides: Collection[Side]) -> Goods | None:
    """The item that it uses up, and how many of it can be bought or won as a reward."""
    for part, set_up in script.set_ups.items():
        if goods_of := part.goods.get(objective.kind):
            item_id, on_offer = goods_of(script, set_up, objective.target_ids)
            rewarding = (one for one in script.quests if one.reward_item_id == item_id)
            # Any number of players may win a reward, but not one that waits for this very quest.
            is_won = any(
                any(map(one.is_for, sides))
                and one.span.begins < script.seconds
                and quest.id not in story_up_to(script, one)
                for one in rewarding
            )
            return Goods(item_id, math.inf if is_won else on_offer)
    return None


def story_up_to(script: Script, quest: Task) -> dict[str, Task]:
    """By id: the quest, and all that must be finished before it."""
    by_id, story = {one.id: one for one in script.quests}, [quest]
    for one in story:
        story += [by_id[key] for key in one.requires if by_id[key] not in story]
    return {one.id: one for one in story}
