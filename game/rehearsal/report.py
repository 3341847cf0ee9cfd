"""A rehearsal's findings as JSON data. Times are hours from the start."""

import math
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any

from django.utils.translation import gettext as _

from game.rehearsal import advice
from game.rehearsal.crowd import Crowd
from game.rehearsal.script import read_script
from game.rehearsal.simulation import simulate
from game.rehearsal.supply import supplies
from world.models import Game
from world.rehearsal.script import HOUR, Task
from world.rehearsal.stage import Spot
from world.rehearsal.supply import Supply

Report = dict[str, Any]


def rehearse(
    game: Game, *, players: int, hours: float, seed: int, on_percent: Callable[[int], None] | None = None
) -> Report:
    script = read_script(game, hours)
    supply = supplies(script)
    crowd = simulate(script, players, seed, on_percent=on_percent)
    by_hour = [crowd.takes_by_hour[hour] for hour in range(math.ceil(hours))]
    targets = {*crowd.needs, *(target for target, found in supply.items() if found.most)}
    return {
        "game": game.slug,
        "players": players,
        "hours": hours,
        "seed": seed,
        "eventStart": game.starts_at and script.start.isoformat(),
        "quests": [_quest(crowd, quest, supply) for quest in script.quests],
        "supply": [
            {
                "name": script.name(target),
                "kind": "npc" if target in script.foes else "item",
                "spawns": supply[target].spawns,
                "atMost": supply[target].most,
                "demand": players * crowd.needs[target],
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
    }


def _quest(crowd: Crowd, quest: Task, supply: Mapping[str, Supply]) -> Report:
    script, walkers = crowd.stage.script, crowd.walkers
    times = sorted(one.finished_at[quest.id] / HOUR for one in walkers if quest.id in one.finished_at)
    shortages = advice.shortages(script, quest, len(walkers), supply)
    lacking = {key: sum(one.tally[key] < count for one in walkers) for key, count in quest.needs.items()}
    return {
        "id": quest.id,
        "title": quest.title,
        "feasible": not shortages,
        "completedShare": len(times) / len(walkers),
        "firstHours": round(times[0], 2) if times else None,
        "medianHours": round(median(times), 2) if times else None,
        "lastHours": round(times[-1], 2) if times else None,
        "finishedByHour": [
            sum(time < hour + 1 for time in times) for hour in range(math.ceil(script.seconds / HOUR))
        ],
        "advice": shortages or advice.too_slow(script, quest, lacking),
    }


def _why(crowd: Crowd, spot: Spot) -> str:
    if not spot.appearances:
        return _("It never appears in this time.")
    if spot in crowd.sought:
        return _("Players set out for it, but nobody got it in time.")
    if not spot.is_reachable:
        return _("It stands on forbidden ground.")
    return _("Nobody needed it, or something else was always nearer.")
