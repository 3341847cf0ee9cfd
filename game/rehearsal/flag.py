"""Whether one quest is impossible by arithmetic alone, for the game as it stands."""

from typing import Any

from game.rehearsal.forms import ASSUMED_HOURS, event_hours
from game.rehearsal.prospects import Prospects
from game.rehearsal.script import read_script
from world.quests.models import Quest

# Keeps the page quick when an event's end is a far-off placeholder.
LONGEST_HOURS = 366 * 24


def impossibility(quest: Quest) -> dict[str, Any] | None:
    players, known_hours = max(quest.game.players.count(), 1), event_hours(quest.game)
    hours = min(known_hours or ASSUMED_HOURS, LONGEST_HOURS)
    script = read_script(quest.game, hours, players)
    prospects = Prospects(script, players)
    tasks = [task for task in script.quests if task.id == str(quest.pk)]
    found = [line for task in tasks for line in prospects.problems(task)]
    return (
        {"shortages": found, "players": players, "hours": hours, "assumed": not known_hours}
        if found
        else None
    )
