"""What the tests of death share."""

import pytest

from tests.support.api import ok
from tests.support.areas import box
from tests.support.factories import north
from world.geo.fixes import Fix
from world.lives import audit as life_audit
from world.tracking import crossings, positions


def place(gm_api, kind, **fields):
    """From 100 to 140 m north."""
    return ok(gm_api.post("hazards", kind=kind, name="Bunker", geometry=box(-20, 100, 20, 140), **fields))


def state_of(api):
    return api.me()["player"]


def is_alive(api):
    return state_of(api)["alive"]


def die(api, **body):
    ok(api.post("life/die", **body))
    return state_of(api)["lootCode"]


def new_team(gm_api, name, *members):
    team = ok(gm_api.post("teams", name=name))
    for api in members:
        ok(gm_api.patch(f"players/{api.player.pk}", teamId=team["id"]))
    return team["id"]


@pytest.fixture
def walk(clock, monkeypatch):
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])

    def walk(api, *meters, accuracy=5):
        for one in meters:
            clock.shift(seconds=2)
            positions.report(api.player.game_id, api.player.pk, Fix(*north(one), accuracy))
            crossings.follow_fixes()

    return walk


@pytest.fixture(autouse=True)
def audited(clock, game):
    yield
    game.refresh_from_db()
    assert [*life_audit.nothing_twice(game), *life_audit.lives_add_up(game)] == []
