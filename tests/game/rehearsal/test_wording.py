from types import SimpleNamespace

import pytest

from game.rehearsal.advice import too_slow
from game.rehearsal.report import rehearse
from game.rehearsal.text import lines
from game.rehearsal.verdict import outlook, verdict
from tests.support.clock import after
from tests.support.factories import make_artifact, make_quest
from world.rehearsal.script import Task


@pytest.mark.parametrize(("players", "words"), [(1, "1 player"), (3, "3 players")])
def test_running_out_of_time_is_a_sentence(players, words):
    script = SimpleNamespace(foes={}, name=str)
    (line,) = too_slow(script, Task("1", "Collect", {"Moon": 2}, False), {"Moon": players})
    assert line.startswith(f"Collect 2 Moon: {words} ran out of time. Add spawns")


@pytest.mark.parametrize(
    ("quest", "headline", "level"),
    [
        ({"feasible": False, "neverForAnyone": True}, "Nobody can finish", "bad"),
        ({"feasible": False, "completedShare": 0.29}, "Not all players can finish", "bad"),
        ({"completedShare": 0}, "There is enough for all, but time runs out", "doubtful"),
        ({"completedShare": 0.1, "maxCompletions": 2, "finishedByHour": [2]}, "This quest works", "good"),
        ({"completedShare": 1}, "This quest works", "good"),
    ],
)
def test_a_headline_agrees_with_the_figures_beside_it(quest, headline, level):
    quest = {"feasible": True, "advice": ["Add spawns."], **quest}
    found = verdict({"quests": [quest], "takenByHour": [5], "deadHours": []})
    assert outlook(quest).label.startswith(headline)
    assert (found.level, bool(found.changes)) == (level, level != "good")


def test_the_verdict_comes_first_and_accounts_for_all_of_the_supply(game, clock):
    make_artifact(game, respawn_enabled=True, respawn_delay_minutes=30)
    make_quest(game, {"Moonlight": 1}, opens_at=after(hours=2))
    report = rehearse(game, players=20, hours=4, seed=1)
    text = "\n".join(lines(report))
    assert text.startswith("This game needs changes before you play it.\n\nWhat to change")
    assert "at most 4 of the 20 needed. Another 4 come while the quest is not open. Add 4 more" in text
    assert "20 needed, 8 possible in the whole game" in text
