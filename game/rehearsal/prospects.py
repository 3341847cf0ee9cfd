"""What arithmetic alone says of each quest: who can never finish it, and whether there is enough for all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property, partial
from graphlib import TopologicalSorter

from django.utils.translation import gettext as _

from game.rehearsal import advice, unplayed
from game.rehearsal.sides import deal
from game.rehearsal.supply import supplies
from world.rehearsal.script import Script, Side, Span, Task
from world.rehearsal.supply import Supplies


class Prospects:
    def __init__(self, script: Script, players: int) -> None:
        self.script, self.sizes = script, Counter(deal(script.sides, players))
        self._supplies: dict[tuple[tuple[Side, ...], Span], Supplies] = {}
        self._spans: dict[str, Span] = {}
        self._never: dict[str, dict[Side, list[str]]] = {}
        self._quests = {quest.id: quest for quest in script.quests}
        for quest in _in_story_order(script.quests):
            earliest = max((self._spans[key].begins for key in quest.requires), default=0)
            self._spans[quest.id] = quest.span & (earliest, script.seconds)

    @cached_property
    def used_up(self) -> Counter[str]:
        """By item: how many must be found for deliveries, beyond what can be bought or won."""
        needed: Counter[str] = Counter()
        other: dict[str, float] = defaultdict(float)
        for quest in self.script.quests:
            sides = self._sides_of(quest)
            for objective in quest.unplayed:
                if goods := unplayed.unspawned(self.script, quest, objective, sides):
                    needed[goods.item_id] += objective.needed * self._finishers(quest, sides)
                    other[goods.item_id] = max(other[goods.item_id], goods.on_offer)
        return Counter({key: int(count - other[key]) for key, count in needed.items() if count > other[key]})

    def supply(self, sides: Collection[Side] | None = None, span: Span | None = None) -> Supplies:
        key = (tuple(sides or self.script.sides), span or Span(0, self.script.seconds))
        if key not in self._supplies:
            self._supplies[key] = supplies(unplayed.narrowed(self.script, *key))
        return self._supplies[key]

    def demand(self, target: str) -> int:
        """At the least, since one pickup counts toward all of a player's quests."""
        asking = [quest for quest in self.script.quests if target in quest.needs]
        for_all = [quest for quest in asking if not quest.max_completions]
        by_side = (
            max(
                (self._finishers(one, [side]) * one.needs[target] for one in for_all if one.is_for(side)),
                default=0,
            )
            for side in self.script.sides
        )
        by_quest = (self._finishers(one, self._sides_of(one)) * one.needs[target] for one in asking)
        return max([sum(by_side), *by_quest, self.used_up[target]])

    def never(self, quest: Task) -> dict[Side, list[str]]:
        """The sides of which not one player can finish it, each with the reasons."""
        if quest.id not in self._never:
            reasons = {side: list(self._obstacles(quest, side)) for side in self._sides_of(quest)}
            self._never[quest.id] = {side: why for side, why in reasons.items() if why}
        return self._never[quest.id]

    def problems(self, quest: Task) -> list[str]:
        """In sentences. None means that the quest is feasible."""
        never, sides = self.never(quest), self._sides_of(quest)
        too_few = advice.shortages(self.script, quest, 1, self.supply())
        if too_few and not quest.team_ids and all(why == too_few for why in never.values()):
            # Neither teams nor the story are to blame.
            return self._shortages(quest, sides)
        lines = list(_grouped(never))
        able = [side for side in sides if side not in never]
        if not able:
            return lines
        if shortages := self._shortages(quest, able):
            return lines + shortages
        if len(able) > 1 and not quest.max_completions:
            for side in able:
                lines += [f"{side.name}: {line}" for line in self._shortages(quest, [side])]
        return lines

    def _sides_of(self, quest: Task) -> list[Side]:
        return [side for side in self.script.sides if quest.is_for(side)]

    def _finishers(self, quest: Task, sides: Collection[Side]) -> int:
        count = sum(1 if quest.shared and side.id else max(self.sizes[side], 1) for side in sides)
        return min(count, quest.max_completions or count)

    def _shortages(self, quest: Task, sides: list[Side]) -> list[str]:
        span, finishers = self._spans[quest.id], self._finishers(quest, sides)
        lines = advice.shortages(
            self.script, quest, finishers, self.supply(sides, span), partial(self._beyond, sides, span)
        )
        for objective in quest.unplayed:
            if (most := unplayed.capacity(self.script, quest, objective, sides, span)) < finishers:
                text = (
                    _("%(goal)s counts for only %(most)d of the %(demand)d who need it.")
                    if most == unplayed.places(self.script, objective, sides, span)
                    else _("%(goal)s: there is enough for only %(most)d of the %(demand)d who need it.")
                )
                lines.append(text % {"goal": objective.label, "most": most, "demand": finishers})
        return lines

    def _beyond(self, sides: list[Side], span: Span, target: str) -> str:
        """Accounts for the gap between a quest's supply and the whole game's, which the report also gives."""
        own, anyones, ever = (
            one[target].most for one in (self.supply(sides, span), self.supply(span=span), self.supply())
        )
        lines = []
        if ever > anyones:
            lines.append(_("Another %(count)d come while the quest is not open.") % {"count": ever - anyones})
        if anyones > own:
            lines.append(_("Another %(count)d are for other teams.") % {"count": anyones - own})
        return " ".join(lines)

    def _obstacles(self, quest: Task, side: Side) -> Iterator[str]:
        for first in (self._quests[key] for key in quest.requires):
            names = {"quest": first.title}
            if not first.is_for(side):
                yield _("It needs “%(quest)s” first, which is for other teams.") % names
            elif side in self.never(first):
                yield _("It needs “%(quest)s” first, which they can never finish.") % names
            elif self._spans[first.id].begins >= quest.span.ends > quest.span.begins:
                yield _("It closes before “%(quest)s” opens, which it needs first.") % names
        span = self._spans[quest.id]
        if (quest.span & (0, self.script.seconds)).is_empty:
            yield _("It is never open in this time. Check its times and its phase.")
        if not span.is_empty:
            yield from self._out_of_reach(quest, side, span)

    def _out_of_reach(self, quest: Task, side: Side, span: Span) -> Iterator[str]:
        own, anyones, ever = self.supply([side], span), self.supply(span=span), self.supply()
        for target, count in quest.needs.items():
            names = {"goal": advice.goal_text(self.script, target, count), "most": own[target].most}
            if own[target].most >= count:
                continue
            if anyones[target].most >= count:
                yield _("%(goal)s: they can get at most %(most)d. The rest is for other teams.") % names
            elif ever[target].most >= count:
                yield _("%(goal)s: they can get at most %(most)d while the quest is open.") % names
            else:
                yield from advice.shortages(self.script, replace(quest, needs={target: count}), 1, ever)
        for objective in quest.unplayed:
            if not unplayed.places(self.script, objective, [side], span):
                text = _("%(goal)s is not in play for them while the quest is open.")
                yield text % {"goal": objective.label}
            goods = unplayed.obtainable(self.script, quest, objective, [side], span)
            if goods and goods.on_offer < objective.needed:
                yield advice.unsupplied(self.script, objective, goods)


def _grouped(never: dict[Side, list[str]]) -> Iterator[str]:
    """Teams that are stopped by the same things share a sentence."""
    names = defaultdict(list)
    for side, reasons in never.items():
        names[" ".join(reasons)].append(side.name)
    for why, teams in names.items():
        named = _("%(teams)s can never finish it.") % {"teams": ", ".join(teams)}
        yield f"{named if any(teams) else _('Nobody can ever finish it.')} {why}"


def _in_story_order(quests: list[Task]) -> list[Task]:
    by_id = {quest.id: quest for quest in quests}
    return [by_id[key] for key in TopologicalSorter({one.id: one.requires for one in quests}).static_order()]
