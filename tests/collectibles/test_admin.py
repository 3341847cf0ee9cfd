import pytest

from collectibles.models import Collectible, EvolutionRule, Room
from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import ok
from tests.support.npcs import reread
from tests.support.rooms import make_collectible, make_item, make_rule, take


@pytest.fixture
def admin(game, clock):
    return Admin(game)


def test_a_room_and_a_collectible_by_hand(admin, game):
    assert set(errors(admin.submit(f"{list_of(Room)}add/", number="1", entry="code"))) == {"code"}
    assert "latitude" in errors(admin.submit(f"{list_of(Room)}add/", number="1", entry="circle"))
    admin.save(f"{list_of(Room)}add/", number="1")
    assert "any player can enter from anywhere: 1" in admin.text(list_of(Room))
    add = f"{list_of(Collectible)}add/?room={Room.objects.get().pk}&x=5&y=6"
    admin.save(add, original_item=make_item(game, 20).pk)
    assert "already" in str(errors(admin.submit(add, original_item=make_item(game, 20).pk, number="1")))
    spawn = Collectible.objects.get()
    assert (spawn.number, spawn.x, spawn.y, spawn.available) == (1, 5, 6, True)


def test_what_a_file_defines_is_read_only_until_detached(admin, game):
    spawn = make_collectible(game)
    for model in (Room, Collectible):
        model.objects.update(source="rooms.toml")
    assert "rooms.toml" in admin.text(page_of(spawn))
    admin.save(page_of(spawn), x="99")
    admin.save(page_of(spawn.room), name="Mine", entry="code", code="77")
    assert (reread(spawn).x, reread(spawn.room).name, reread(spawn.room).code) == (10, "", "77")
    admin.run_action("detach", spawn.room)
    admin.save(page_of(spawn), x="99")
    assert reread(spawn).x == 99


@pytest.mark.parametrize("action", ["respawn_now", "reset_rooms"])
def test_a_stale_form_keeps_the_take_and_an_action_undoes_it(admin, game, player_api, action):
    spawn = make_collectible(game)
    opened = admin.open_form(page_of(spawn))
    ok(player_api.post("rooms/1/enter")), ok(take(player_api))
    admin.save(page_of(spawn), opened, respawn="5")
    assert "in 30 min" in admin.text(list_of(spawn))
    admin.run_action(action, spawn)
    assert reread(spawn).available


def test_the_chain_is_shown_with_its_ranges(admin, game):
    make_rule(game, 20, 58, 60, 20), make_rule(game, 58, 59, 10, 20)
    page = admin.text(list_of(EvolutionRule))
    assert (page.count("60 to 80 min"), page.count("10 to 30 min")) == (1, 2)


def test_a_room_is_reset_from_its_own_page(admin, game, player_api):
    spawn = make_collectible(game)
    ok(player_api.post("rooms/1/enter")), ok(take(player_api))
    assert 'value="reset_rooms"' in admin.text(page_of(spawn.room))
    admin.run_action("reset_rooms", spawn.room)
    assert reread(spawn).available
