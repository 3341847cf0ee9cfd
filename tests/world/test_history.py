import re
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.admin import Admin, list_of, page_of
from tests.support.api import ok
from tests.support.factories import make_player, make_type
from traders.models.deals import Deal
from world.engine.systems import event_label, labels
from world.models import Event
from world.players.actions import delete_player

HISTORY = list_of(Event)


@pytest.fixture
def admin(game):
    return Admin(game)


@pytest.fixture
def grant(game, gm_api):
    item = make_type(game, "Bell Twig")
    return lambda player: ok(gm_api.post(f"players/{player.pk}/inventory", itemId=str(item.pk)))


def column(page, name):
    return re.findall(rf'<td class="field-{name}">(.*?)</td>', page)


def test_every_kind_that_an_action_emits_has_its_own_label():
    root = Path(__file__).parents[2]
    actions = [
        path
        for room in ("actions.py", "actions/*.py")
        for at in ("*", "world/*")
        for path in root.glob(f"{at}/{room}")
    ]
    sources = "".join(path.read_text() for path in actions)
    kinds = set(re.findall(r'"([a-z_]+\.[a-z_]*[a-z])"', sources))
    kinds |= {f"deal.{state}" for state in Deal.State if state != Deal.State.OPEN}
    assert kinds == set(labels("event_labels"))
    assert len({event_label(kind) for kind in kinds}) == len(kinds)
    assert event_label("npc.ran_away") == "NPC ran away"


def test_the_list_and_its_filter_use_plain_words(admin, player, grant):
    grant(player)
    assert '<a href="?kind=bag.granted">Item given to a player</a>' in admin.text(HISTORY)
    assert column(admin.text(f"{HISTORY}?kind=bag.granted"), "happened") == ["Item given to a player"]
    sheet = admin.text("/admin/history.csv")
    assert "Item given to a player" in sheet
    assert not any(raw in sheet for raw in ("bag.granted", "{", "entry"))


@pytest.mark.parametrize("deleted", [False, True])
def test_an_event_names_its_player_and_is_found_by_the_name(game, admin, player, grant, deleted):
    wolf = make_player(game, "<b>Grey Wolf")
    grant(wolf), grant(player)
    if deleted:
        delete_player(player=wolf)
    shown = "&lt;b&gt;Grey Wolf" + " (deleted)" * deleted
    for words in ("wolf twig", '"grey wolf" bell'):
        assert column(admin.text(f"{HISTORY}?q={words}"), "player") == [shown]
    assert shown in admin.text(page_of(game.events.get(kind="bag.granted", player_id=wolf.pk)))


def test_more_players_cost_no_more_queries(game, admin, grant):
    admin.text(HISTORY)
    counts = []
    for names in ("AB", "CDEFGH"):
        players = [make_player(game, name) for name in names]
        for player in players:
            grant(player)
        delete_player(player=players[0])
        with CaptureQueriesContext(connection) as queries:
            admin.text(HISTORY)
        counts.append(len(queries))
    assert counts[0] == counts[1]
