import re

import pytest

from game.rehearsal import runs
from tests.support.admin import Admin
from tests.support.areas import make_area
from tests.support.clock import after
from tests.support.factories import make_artifact, make_player, make_quest, make_type, pick_up
from tests.support.npcs import make_point
from tests.support.rooms import make_collectible
from world.games.actions.games import update_game
from world.models.players import LastPosition


@pytest.fixture
def admin(game, clock, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return Admin(game)


def shown(admin, url="/admin/"):
    return admin.text(url).partition('id="first-steps"')[2].partition("</details>")[0]


def ticked(admin):
    return re.findall(r'data-step="(\w+)" class="done"', shown(admin, "/admin/?checklist"))


@pytest.mark.parametrize("make", [make_artifact, make_point, make_collectible])
def test_any_systems_spawn_counts_and_no_other_games(admin, game, other_game, make):
    make(other_game)
    assert ticked(admin) == []
    make(game)
    assert ticked(admin) == ["types", "spawns"]


def test_every_link_opens(admin):
    assert {admin.get(link).status_code for link in re.findall(r'href="(.*?)"', shown(admin))} == {200}
    assert shown(admin).count("(optional)") == 3


def test_it_ticks_itself_and_goes_when_all_is_done(admin, game):
    make_type(game)
    assert ticked(admin) == ["types"]
    make_artifact(game)
    make_quest(game)
    runs.folder_of(game.pk).mkdir(parents=True)
    runs.write(game.pk, {"report": {}})
    player = make_player(game)
    assert ticked(admin) == ["types", "spawns", "quests", "rehearsal", "players"]
    LastPosition.objects.create(player=player, latitude=1, longitude=1, accuracy=5, at=after())
    assert "phones" in ticked(admin)
    make_area(game, "boundary", -500, -500, 500, 500)
    assert not shown(admin)


def test_it_goes_at_the_events_start(admin, game, player, clock):
    update_game(game=game, starts_at=after(hours=1))
    make_artifact(game)
    assert shown(admin)
    clock.shift(hours=1)
    assert not shown(admin)


@pytest.mark.parametrize("practice", [False, True])
def test_with_no_start_it_goes_at_the_first_real_pickup(admin, game, player, clock, practice):
    update_game(game=game, practice=practice)
    pick_up(player, make_artifact(game), clock)
    assert bool(shown(admin)) == practice
