"""Teams, phases and prerequisites in a rehearsal."""

from datetime import timedelta

import pytest
from django.utils import timezone

from game.rehearsal.report import rehearse
from game.rehearsal.text import lines
from tags.actions import make_tags
from tags.models import Tag
from tests.support.admin import Admin, page_of
from tests.support.factories import make_artifact, make_player, make_quest, north
from tests.support.npcs import make_point, make_template
from world.phases.actions import phases
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.objectives import Goal
from world.teams import actions as teams

pytestmark = pytest.mark.usefixtures("clock")

PLENTY = {"respawn_enabled": True, "respawn_delay_minutes": 1, "respawn_radius_meters": 0}
ONE = {"Moonlight": 1}


@pytest.fixture
def red(game):
    return [str(teams.create_team(game=game, name="Red").pk)]


@pytest.fixture
def blue(game, red):
    return [str(teams.create_team(game=game, name="Blue").pk)]


def after(hours):
    return timezone.now() + timedelta(hours=hours)


def quest_of(game, *goals, title="Story", **values):
    return quests.save_quest(quest=Quest(game=game), goals=list(goals), title=title, **values)


def played(game, players=4, hours=4):
    return {one["title"]: one for one in rehearse(game, players=players, hours=hours, seed=1)["quests"]}


def test_a_team_that_cannot_see_what_a_quest_needs_is_named(game, red, blue):
    make_artifact(game, team_ids=red, **PLENTY)
    quest = make_quest(game, ONE)
    make_quest(game, ONE, title="Next", requires=[quest])
    report = played(game)
    found = report["Collect"]
    assert (found["feasible"], found["completedShare"]) == (False, 0.5)
    assert [team["name"] for team in found["neverFor"]] == ["Blue"]
    assert found["advice"] == [
        "Blue can never finish it. Collect 1 Moonlight: they can get at most 0. The rest is for other teams."
    ]
    assert "It needs “Collect” first, which they can never finish." in report["Next"]["advice"][0]
    assert "Blue can never finish it." in Admin(game).text(page_of(quest))


def test_a_teams_own_quest_is_judged_by_its_own_players(game, red, blue):
    for meters in (0, 50):
        make_artifact(game, north(meters), team_ids=red)
    first = make_quest(game, ONE, team_ids=red)
    make_quest(game, ONE, title="Next", team_ids=blue, requires=[first])
    report = played(game)
    assert (report["Collect"]["feasible"], report["Collect"]["completedShare"]) == (True, 1)
    assert "which is for other teams" in report["Next"]["advice"][0]


def test_players_are_shared_out_as_the_teams_stand(game, red, blue):
    for name, team in zip("abcd", ("Red", "Red", "Red", "Blue"), strict=True):
        teams.change_team(player=make_player(game, name), team=game.teams.get(name=team))
    assert "Blue 10, Red 30" in rehearse(game, players=40, hours=1, seed=1)["assumptions"][0]


def test_a_shared_quest_needs_enough_for_each_team_only(game, red, blue):
    for team in (red, red, blue, blue):
        make_artifact(game, team_ids=team)
    make_quest(game, {"Moonlight": 2}, shared=True)
    report = rehearse(game, players=20, hours=2, seed=1)
    assert (report["quests"][0]["feasible"], report["quests"][0]["completedShare"]) == (True, 1)
    assert report["supply"][0]["demand"] == 4


def test_only_the_first_finish(game):
    make_artifact(game, **PLENTY)
    make_quest(game, ONE, max_completions=3)
    found = played(game, players=10)["Collect"]
    assert (found["feasible"], found["completedShare"], found["advice"]) == (True, 0.3, [])


def test_things_and_quests_keep_to_their_phases(game):
    early = phases.create_phase(game=game, name="Day", starts_at=after(0), ends_at=after(1))
    late = phases.create_phase(game=game, name="Night", starts_at=after(2))
    make_artifact(game, phase=late, duration=timedelta(hours=1), **PLENTY)
    make_point(game, phase=early)
    make_quest(game, ONE)
    make_quest(game, ONE, title="Too early", phase=early)
    make_quest(game, ONE, title="Tomorrow", opens_at=after(24))
    quest_of(game, Goal(make_template(game), 1), title="Too late", phase=late)
    report = rehearse(game, players=4, hours=4, seed=1)
    collect, *others = (played(game)[name] for name in ("Collect", "Too early", "Too late", "Tomorrow"))
    assert 2 < collect["firstHours"] <= collect["lastHours"] < 3
    assert [(one["feasible"], one["completedShare"]) for one in others] == [(False, 0)] * 3
    assert "while the quest is open" in others[1]["advice"][0]
    assert "never open" in others[2]["advice"][0]
    assert report["takenByHour"][3] == 0


def test_a_sequel_counts_only_what_comes_after_its_prerequisite(game):
    make_artifact(game, **PLENTY)
    first = make_quest(game, ONE, opens_at=after(1))
    make_quest(game, ONE, title="Next", requires=[first])
    make_quest(game, ONE, title="Closed", requires=[first], closes_at=after(0.5))
    report = played(game, players=1)
    assert 1 < report["Collect"]["firstHours"] < report["Next"]["firstHours"]
    assert "It closes before “Collect” opens" in report["Closed"]["advice"][0]


def test_it_says_what_it_assumes_and_what_it_cannot_simulate(game, red, blue):
    phases.create_phase(game=game, name="Finale")
    (tag,) = make_tags(game=game)
    quest_of(game, Goal(tag, 1, "scan"), Goal(None, 1, "confirm", text="Sing"))
    # As an earlier version allowed.
    Tag.objects.update(team_ids=red)
    report = rehearse(game, players=4, hours=1, seed=1)
    (quest,), text = report["quests"], "\n".join(lines(report))
    assert [one["kind"] for one in quest["notSimulated"]] == ["scan", "confirm"]
    assert quest["completedShare"] == 0
    assert "“Finale” waits for a game master" in text
    assert "cannot simulate these" in text
    assert "Blue can never finish it. Scan a tag: Tag 1 is not in play for them" in text
    assert "counts for only 1 of the 2 who need it" in text


def test_a_simple_game_is_told_of_none_of_this(game):
    make_quest(game)
    report = rehearse(game, players=1, hours=1, seed=1)
    assert not {"assumptions", "teams", "neverFor", "notSimulated"} & {*report, *report["quests"][0]}
