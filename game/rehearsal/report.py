"""A rehearsal's findings as JSON data. Times are hours from the start."""

import math
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from django.utils.translation import gettext as _

from game.rehearsal import advice
from game.rehearsal.crowd import Crowd
from game.rehearsal.prospects import Prospects
from game.rehearsal.script import read_script
from game.rehearsal.simulation import simulate
from world.models import Game
from world.rehearsal.script import HOUR, Script, Task
from world.rehearsal.stage import Spot

Report = dict[str, Any]


def rehearse(
    game: Game, *, players: int, hours: float, seed: int, on_percent: Callable[[int], None] | None = None
) -> Report:
    script = read_script(game, hours)
    prospects = Prospects(script, players)
    supply = prospects.supply()
    crowd = simulate(script, players, seed, on_percent=on_percent)
    by_hour = [crowd.takes_by_hour[hour] for hour in range(math.ceil(hours))]
    targets = {*crowd.needs, *(target for target, found in supply.items() if found.most)}
    return {
        "game": game.slug,
        "players": players,
        "hours": hours,
        "seed": seed,
        "eventStart": game.starts_at and script.start.isoformat(),
        "quests": [_quest(crowd, quest, prospects) for quest in script.quests],
        "supply": [
            {
                "name": script.name(target),
                "kind": "npc" if target in script.foes else "item",
                "spawns": supply[target].spawns,
                "atMost": supply[target].most,
                "demand": prospects.demand(target),
                "appeared": crowd.stage.appeared[target],
                "taken": crowd.taken[target],
            }
            for target in sorted(targets, key=lambda key: (not crowd.needs[key], script.name(key), key))
        ],
        "takenByHour": by_hour,
        "deadHours": [hour for hour, count in enumerate(by_hour) if not count],
        "wastedWalks": crowd.wasted_walks,
        "unreached": [
            {"kind": spot.kind, "id": str(spot.row.pk), "name": str(spot.row), "why": _why(crowd, spot)}
            for spot in crowd.spots
            if not spot.takes
        ],
        **_if_any(assumptions=list(_assumptions(script, prospects))),
    }


def _quest(crowd: Crowd, quest: Task, prospects: Prospects) -> Report:
    script, walkers = crowd.stage.script, [one for one in crowd.walkers if quest.is_for(one.side)]
    times = sorted(one.finished_at[quest.id] / HOUR for one in walkers if quest.id in one.finished_at)
    shortages = prospects.problems(quest)
    never = prospects.never(quest)
    return {
        "id": quest.id,
        "title": quest.title,
        "feasible": not shortages,
        "completedShare": len(times) / max(len(walkers), 1),
        "firstHours": round(times[0], 2) if times else None,
        "medianHours": round(median(times), 2) if times else None,
        "lastHours": round(times[-1], 2) if times else None,
        "finishedByHour": [
            sum(time < hour + 1 for time in times) for hour in range(math.ceil(script.seconds / HOUR))
        ],
        "advice": shortages or advice.too_slow(script, quest, crowd.progress.lacking(quest)),
        **_if_any(
            teams=[side.name for side in script.sides if side.id in quest.team_ids],
            maxCompletions=quest.max_completions,
            neverFor=[
                {"id": side.id, "name": side.name, "why": why} for side, why in never.items() if side.id
            ],
            notSimulated=[{"kind": one.kind, "name": one.label} for one in quest.unplayed],
        ),
    }


def _if_any(**fields: Any) -> Report:
    """A game that does not use them is not told of them."""
    return {name: value for name, value in fields.items() if value}


def _assumptions(script: Script, prospects: Prospects) -> Iterator[str]:
    if sizes := [f"{side.name} {prospects.sizes[side]}" for side in script.sides if side.id]:
        yield _("The players are shared out as the teams stand now: %(sizes)s.") % {"sizes": ", ".join(sizes)}
    for phase in script.phases.values():
        if phase.waits_for_gm:
            text = _("The phase “%(name)s” waits for a game master. Here it runs from the very start.")
            yield text % {"name": phase.name}


def _why(crowd: Crowd, spot: Spot) -> str:
    if not spot.appearances:
        return _("It never appears in this time.")
    if spot in crowd.sought:
        return _("Players set out for it, but nobody got it in time.")
    if not spot.is_reachable:
        return _("It stands on forbidden ground.")
    return _("Nobody needed it, or something else was always nearer.")
