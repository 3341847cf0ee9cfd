"""A rehearsal's findings as JSON data. Times are hours from the start."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from game.rehearsal import advice
from game.rehearsal.crowd import Crowd
from game.rehearsal.prospects import Prospects
from game.rehearsal.script import read_script
from game.rehearsal.simulation import simulate
from game.rehearsal.unplayed import story_up_to
from world.engine.flaws import Flaw, find_flaws, sentences
from world.models import Game
from world.quests.models import Quest
from world.rehearsal.script import HOUR, Script, Task
from world.rehearsal.stage import Spot

Report = dict[str, Any]
# So many spawns are named in one sentence.
NAMED = 5


def rehearse(
    game: Game, *, players: int, hours: float, seed: int, on_percent: Callable[[int], None] | None = None
) -> Report:
    script = read_script(game, hours, players)
    prospects = Prospects(script, players)
    supply = prospects.supply()
    crowd = simulate(script, players, seed, on_percent=on_percent)
    by_hour = [crowd.takes_by_hour[hour] for hour in range(math.ceil(hours))]
    flaws = find_flaws(game)
    targets = {*crowd.needs, *prospects.used_up, *(target for target, found in supply.items() if found.most)}
    return {
        "game": game.slug,
        "players": players,
        "hours": hours,
        "seed": seed,
        "eventStart": game.starts_at and script.start.isoformat(),
        "quests": [_quest(crowd, quest, prospects, flaws) for quest in script.quests],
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
        **_if_any(
            problems=[*sentences(flaws), *_obstacles(crowd, list(crowd.obstacles))],
            deaths=sum(one.deaths for one in crowd.walkers),
            assumptions=[
                *_assumptions(script, prospects),
                *(note for part, set_up in script.set_ups.items() for note in part.notes(script, set_up)),
            ],
        ),
    }


def _quest(crowd: Crowd, quest: Task, prospects: Prospects, flaws: list[Flaw]) -> Report:
    script, walkers = crowd.stage.script, [one for one in crowd.walkers if quest.is_for(one.side)]
    times = sorted(one.finished_at[quest.id] / HOUR for one in walkers if quest.id in one.finished_at)
    unplayed = [objective for one in story_up_to(script, quest).values() for objective in one.unplayed]
    # What was passed over may never be done, so these players have not finished.
    played_share, times = len(times) / max(len(walkers), 1), [] if unplayed else times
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
            neverForAnyone=bool(never) and all(side in never for side in script.sides if quest.is_for(side)),
            notSimulated=[{"kind": one.kind, "name": one.label} for one in unplayed],
            problems=[*_flaws_about(quest, flaws), *_obstacles(crowd, _out_of_reach_for(crowd, quest))],
        ),
        **({"simulatedShare": played_share} if unplayed and quest.needs else {}),
    }


def _flaws_about(quest: Task, flaws: list[Flaw]) -> list[str]:
    return sentences(flaws, Quest(pk=UUID(quest.id)))


def _out_of_reach_for(crowd: Crowd, quest: Task) -> list[Spot]:
    wanted = {*quest.needs, *(target for one in quest.unplayed for target in one.target_ids)}
    return [
        spot
        for spot, (offers, reasons) in crowd.obstacles.items()
        if wanted.intersection(offers) and any(map(quest.is_for, reasons))
    ]


def _obstacles(crowd: Crowd, spots: list[Spot]) -> Iterator[str]:
    """Spawns that are stopped by the same thing share a sentence."""
    by_reason = defaultdict(list)
    for spot in spots:
        by_reason[_obstacle(crowd, spot)].append(str(spot.row))
    for reason, names in by_reason.items():
        listed = ", ".join(names[:NAMED])
        if len(names) > NAMED:
            listed = _("%(names)s and %(count)d more") % {"names": listed, "count": len(names) - NAMED}
        yield f"{listed}: {reason}"


def _obstacle(crowd: Crowd, spot: Spot) -> str:
    reasons = crowd.obstacles[spot][1]
    text = " ".join(dict.fromkeys(reasons.values()))
    if len(reasons) < len(crowd.stage.script.sides):
        teams = ", ".join(side.name for side in reasons)
        return text + " " + _("This concerns %(teams)s.") % {"teams": teams}
    return _("It can come back in a bad place.") + " " + text if spot.takes else text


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
    if any(part.danger and set_up for part, set_up in script.set_ups.items()):
        yield _("Players walk around dangers, and enter one only for what lies in it. Nobody heals.")


def _why(crowd: Crowd, spot: Spot) -> str:
    if not spot.appearances:
        return _("It never appears in this time.")
    if spot in crowd.obstacles:
        return _obstacle(crowd, spot)
    if spot in crowd.sought:
        return _("Players set out for it, but nobody got it in time.")
    return _("Nobody needed it, or something else was always nearer.")
