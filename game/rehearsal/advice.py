"""What would mend a quest, in words."""

import math
from collections.abc import Callable, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from world.rehearsal.part import Goods
from world.rehearsal.script import Script, Task, Unplayed
from world.rehearsal.supply import Supply


def shortages(
    script: Script,
    quest: Task,
    players: int,
    supply: Mapping[str, Supply],
    beyond: Callable[[str], str] | None = None,
) -> list[str]:
    """A sentence for each objective that supply cannot cover. None means that the quest is feasible.

    `beyond` says of a target why the game has more of it than `supply`.
    """
    return [
        _shortage(script, target, count, players * count, supply[target], beyond(target) if beyond else "")
        for target, count in quest.needs.items()
        if supply[target].most < players * count
    ]


def unsupplied(script: Script, objective: Unplayed, goods: Goods) -> str:
    text = (
        _("%(goal)s: they can get at most %(most)d of the %(needed)d that it takes.")
        if goods.on_offer
        else _("%(goal)s: nothing supplies them with %(item)s. Add a spawn, a reward or another seller.")
    )
    numbers = {"most": goods.on_offer, "needed": objective.needed}
    return text % {"goal": objective.label, "item": script.name(goods.item_id), **numbers}


def too_slow(script: Script, quest: Task, lacking: Mapping[str, int]) -> list[str]:
    """For a feasible quest. `lacking` counts the players who ended short of each target."""
    return [
        _out_of_time(goal_text(script, target, count), lacking[target])
        for target, count in quest.needs.items()
        if lacking[target]
    ]


def _out_of_time(goal: str, players: int) -> str:
    text = ngettext(
        "%(goal)s: %(players)d player ran out of time.",
        "%(goal)s: %(players)d players ran out of time.",
        players,
    ) % {"goal": goal, "players": players}
    remedy = _("Add spawns, move them closer together, shorten their timers or ask for fewer.")
    return f"{text} {remedy}"


def goal_text(script: Script, target: str, count: int) -> str:
    text = _("Kill %(count)d %(name)s") if target in script.foes else _("Collect %(count)d %(name)s")
    return text % {"count": count, "name": script.name(target)}


def _shortage(script: Script, target: str, count: int, demand: int, supply: Supply, beyond: str) -> str:
    goal = goal_text(script, target, count)
    if not supply.most:
        text = _("%(goal)s needs a spawn: nothing yields it in this time.") % {"goal": goal}
        return f"{text} {beyond}".strip()
    needed = math.ceil(demand * supply.spawns / supply.most)
    text = ngettext(
        "%(goal)s needs at least %(needed)d such spawns: the one there is yields at most %(most)d "
        "of the %(demand)d needed.",
        "%(goal)s needs at least %(needed)d such spawns: the %(spawns)d there are yield at most %(most)d "
        "of the %(demand)d needed.",
        supply.spawns,
    ) % {"goal": goal, "needed": needed, "spawns": supply.spawns, "most": supply.most, "demand": demand}
    remedy = _("Add %(count)d more, let them respawn sooner, or ask for fewer.") % {
        "count": needed - supply.spawns
    }
    return " ".join(filter(None, (text, beyond, remedy, supply.caveat)))
