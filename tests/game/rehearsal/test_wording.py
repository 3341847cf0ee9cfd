from types import SimpleNamespace

import pytest
from django.template.loader import render_to_string

from game.rehearsal.advice import too_slow
from world.rehearsal.script import Task


@pytest.mark.parametrize(("players", "words"), [(1, "1 player"), (3, "3 players")])
def test_running_out_of_time_is_a_sentence(players, words):
    script = SimpleNamespace(foes={}, name=str)
    (line,) = too_slow(script, Task("1", "Collect", {"Moon": 2}, False), {"Moon": players})
    assert line.startswith(f"Collect 2 Moon: {words} ran out of time. Add spawns")


def test_the_report_tells_supply_on_paper_from_what_was_played():
    quest = {"id": "1", "feasible": True, "completedShare": 0}
    text = " ".join(render_to_string("rehearsal/report.html", {"quests": [quest]}).split())
    assert (
        "Enough spawns for everyone, on paper.</strong> In the rehearsal, 0% of the players finished." in text
    )
