"""What docs/develop/extending.md promises a plug-in."""

import pytest

from alerts.models import Trespass
from tests.hazards.life_rig import die, new_team, state_of
from tests.hazards.life_rig import walk as walk
from tests.support.api import ok
from tests.support.areas import box
from world import tasks
from world.actions.signals import emission_struck
from world.engine.lock import held, locked
from world.engine.systems import System
from world.geo.fences import Fence, Region, Watch
from world.lives.actions.dying import is_alive
from world.lives.actions.returning import bases_changed
from world.lives.signals import Base, ask_bases, player_died, player_returned
from world.scores.actions import give_points
from world.tracking import positions

HILL = Base(key="hill", name="Hill", geometry=box(-20, 100, 20, 140), wait_seconds=10)


@pytest.mark.parametrize("ranking", ["xp", "money", "finds"])
def test_points_count_under_every_ranking(game, gm_api, ranking):
    gm_api.configure(rankBy=ranking)
    for name, amounts in (("Blue", (5, -8)), ("Red", (4, 3))):
        team = game.teams.get(pk=new_team(gm_api, name))
        with locked(game.pk) as lock:
            for amount in amounts:
                give_points(lock, team, amount, "Hill")
    teams = ok(gm_api.get("scoreboard"))["teams"]
    assert [(team["name"], team["score"]) for team in teams] == [("Red", 7), ("Blue", -3)]


def test_a_death_a_return_and_an_emission_are_heard_under_the_lock(declare, clock, gm_api, player_api):
    heard = []

    def note(lock, player):
        heard.append((held() is lock, is_alive(lock, player)))

    struck = emission_struck.calls(
        lambda lock, at, announced_at: heard.append((held() is lock, at == lock.now))
    )
    declare(System(receivers=(player_died.calls(note), player_returned.calls(note), struck)))
    die(player_api)
    clock.tick(seconds=300)
    ok(gm_api.post("emissions", warningSeconds=0, deadly=True))
    assert heard == [(True, False), (True, True), (True, True)]


def test_the_dead_are_pointed_to_a_systems_base_and_return_there(declare, clock, game, player_api, walk):
    bases = []
    declare(System(receivers=(ask_bases.calls(lambda game_id: bases),)))
    die(player_api)
    walk(player_api, 0, 0)
    with locked(game.pk) as lock:
        bases.append(HILL)
        bases_changed(lock)
    assert player_api.player.pk in game.events.get(kind="life.bases_changed").recipients.players
    death = state_of(player_api)["death"]
    assert ([base["name"] for base in death["bases"]], death["returnsAt"]) == (["Hill"], None)
    walk(player_api, 120, 120, 120, 120)
    assert state_of(player_api)["death"]["atBase"] == "Hill"
    clock.tick(seconds=10)
    assert state_of(player_api)["alive"]


class Hills:
    """A watch with every default. It borrows a table, since a test cannot make one."""

    def __init__(self):
        self.standing, self.heard = [], []
        self.watch = Watch(
            stays=Trespass,
            fences=lambda game: [Fence(hill.key, [Region([hill])]) for hill in self.standing],
            entered=lambda lock, player, fence, seen: self.heard.append("entered"),
            left=lambda lock, player, key: self.heard.append("left"),
        )


@pytest.fixture
def hills(declare, monkeypatch):
    hills = Hills()
    system = declare(System(subject="hill", watches=(hills.watch,)))
    monkeypatch.setattr("world.tracking.crossings._watches", lambda: {hills.watch: system})
    return hills


def test_a_watch_sees_its_own_systems_new_fence(game, player_api, walk, hills):
    walk(player_api, 120, 120, 120)
    with locked(game.pk) as lock:
        hills.standing.append(HILL)
        lock.emit("hill.created")
    walk(player_api, 120)
    assert hills.heard == ["entered"]


def test_a_silent_phone_leaves_once_and_may_come_back(clock, player_api, walk, hills):
    hills.standing.append(HILL)
    walk(player_api, 120, 120, 120)
    positions.save_batch()
    for seconds, heard in ((59, ["entered"]), (2, ["entered", "left"]), (60, ["entered", "left"])):
        clock.shift(seconds=seconds)
        tasks.record_tick()
        assert hills.heard == heard
    walk(player_api, 120, 120, 120)
    assert hills.heard == ["entered", "left", "entered"]
