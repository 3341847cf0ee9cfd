"""A page, and all that it opens, stays with its game while another tab works on another."""

import re
from html import unescape
from urllib.parse import urljoin

import pytest

from tests.support.admin import Admin, list_of, page_of
from tests.support.factories import make_game, make_player
from world.models import Player

pytestmark = pytest.mark.slow

PLAYERS = list_of(Player)
BROWSER = {"Accept": "text/html"}


@pytest.fixture
def admin(game, other_game, player):
    make_player(other_game, "Stranger")
    admin = Admin(game, other_game)
    admin.get(f"/admin/?_game={other_game.slug}")
    return admin


@pytest.mark.parametrize("page", [PLAYERS, "/admin/scores/", "/admin/check-in/", "/admin/set-up/"])
def test_every_link_stays_with_the_game(admin, game, other_game, page):
    html = re.sub(r'(?s)<details class="game-switch">.*?</details>', "", admin.text(f"{page}?_game=zone"))
    links = {urljoin(page, unescape(link)) for link in re.findall(r'<a [^>]*?href="([^"#]+)"', html)}
    assert len(links) > 5
    clicked = BROWSER | {"Referer": f"http://testserver{page}?_game=zone"}
    for link in links:
        admin.get(f"/admin/?_game={other_game.slug}")
        assert admin.get(link, headers=clicked, follow=True).wsgi_request.game == game, link


def test_an_address_made_by_a_script_follows_its_page(admin, game, other_game):
    def game_from(referrer):
        admin.get(f"/admin/?_game={other_game.slug}")
        return admin.get(PLAYERS, headers={"Referer": referrer}).wsgi_request.game

    assert game_from("http://testserver/admin/?_game=zone") == game
    for referrer in ("http://elsewhere.test/admin/?_game=zone", "http://[", "/admin/?_game=deleted"):
        assert game_from(referrer) == other_game


def test_a_browser_gets_the_game_into_its_address_and_the_filters_hold(admin, other_game):
    response = admin.get(f"{PLAYERS}?q=Str", headers=BROWSER, follow=True)
    assert response.redirect_chain == [(f"{PLAYERS}?q=Str&_game={other_game.slug}", 302)]
    assert [row.name for row in response.context["cl"].result_list] == ["Stranger"]


def test_a_form_whose_address_names_no_game_is_sent_on_to_that_of_its_page(admin):
    add = f"{PLAYERS}add/"
    sent = BROWSER | {"Referer": f"http://testserver{add}?_game=zone"}
    response = admin.post(add, {"name": "Wolf"}, headers=sent)
    assert (response.status_code, response.url) == (307, f"{add}?_game=zone")
    assert not Player.objects.filter(name="Wolf").exists()


def test_a_save_leads_on_to_the_same_game(admin, player):
    assert admin.submit(f"{page_of(player)}?_game=zone", name="Wolf").url == f"{PLAYERS}?_game=zone"


def test_making_and_deleting_a_game_leads_to_one_that_exists(admin, game):
    made = admin.submit("/admin/world/game/add/?_game=zone", name="Raid", slug="raid")
    assert made.url.endswith("_game=raid")
    deleted = admin.post(f"/admin/world/game/{game.pk}/delete/?_game=zone", {"post": "yes"}, follow=True)
    assert deleted.status_code == 200
    assert admin.get(f"{PLAYERS}?_game=zone").status_code == 404


def test_one_game_has_clean_addresses_and_its_page_outlasts_a_second_game(game, player):
    admin = Admin(game)
    assert admin.get(f"{PLAYERS}?_game=zone").url == PLAYERS
    assert "_game=" not in admin.get(PLAYERS, headers=BROWSER).text
    admin.user.games.add(make_game("second"))
    admin.get("/admin/?_game=second")
    assert admin.get(PLAYERS, headers={"Referer": "http://testserver/admin/"}).wsgi_request.game == game
