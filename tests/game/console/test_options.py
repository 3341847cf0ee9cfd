import re
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User
from django.test import Client

from artifacts.models import Artifact
from game.first_game.kinds import KINDS
from tags.models import Tag
from tests.support.admin import Admin, form_values, list_of, page_of
from tests.support.api import ok
from tests.support.factories import make_player, make_type
from world.models import Game
from world.surfaces.options import all_options

NEW = "/admin/new-game/"


@pytest.fixture
def owner(db, clock):
    client = Client()
    client.force_login(User.objects.create_superuser("gm"))
    return client


def pages(client):
    return re.findall(r'<tr class="model-(\w+)', client.get("/admin/set-up/").text)


def steps(client):
    return re.findall(r'data-step="([\w-]+)"', client.get("/admin/").text)


@pytest.mark.parametrize(
    ("kind", "own_steps"),
    [
        ("hunt", ["field", "types", "spawns", "quests", "rehearsal"]),
        ("domination", ["field", "teams", "crew", "control-points", "sides"]),
        ("zone", ["field", "types", "spawns", "quests", "traders", "hazards", "rehearsal"]),
        ("tags", ["tags"]),
    ],
)
def test_an_empty_server_makes_each_kind_of_game_with_its_own_checklist(owner, kind, own_steps):
    assert owner.get("/admin/").url == NEW
    form = {"name": "Ліс", "kind": kind, "time_zone": "Europe/Kyiv", "starts_at": "2030-06-01T10:00"}
    assert owner.post(NEW, form | {"latitude": "50.1, 30.4"}).status_code == 302
    game = Game.objects.get()
    assert (game.starts_at, game.center_longitude) == (datetime(2030, 6, 1, 7, tzinfo=UTC), 30.4)
    assert sorted(steps(owner)) == sorted([*own_steps, "phones", "players"])
    assert len(pages(owner)) <= (10 if kind != "zone" else 11)
    assert set(KINDS[kind].settings["options"]) <= {option.key for option in all_options()}


def test_the_first_form_has_the_translations_that_its_map_needs(owner):
    assert "/admin/jsi18n/" in owner.get(NEW).text


def test_a_match_asks_for_teams_until_every_player_has_one(owner):
    owner.post(NEW, {"name": "Match", "kind": "domination", "time_zone": "UTC"})
    game, ticked = Game.objects.get(), 'data-step="sides" class="done"'
    make_player(game)
    assert ticked not in owner.get("/admin/").text
    game.players.update(team=game.teams.first())
    assert ticked in owner.get("/admin/").text


def test_the_tags_of_a_trail_score_for_everyone_unless_changed(owner):
    owner.post(NEW, {"name": "Trail", "kind": "tags", "time_zone": "UTC"})
    form = owner.get("/admin/tags/tag/add/").context["adminform"].form
    owner.post("/admin/tags/tag/add/", {name: form[name].value() for name in ("count", "xp", "mode")})
    assert list(Tag.objects.values_list("xp", "mode")) == [(10, "per-player")]


def test_bad_answers_make_no_game(owner):
    form = {"name": "Raid", "kind": "hunt", "time_zone": "UTC"}
    for bad in (
        {"latitude": "north"},
        {"ends_at": "2001-01-01T10:00"},
        {"emergency_phone": "ask"},
        {"kind": "x"},
    ):
        assert "errorlist" in owner.post(NEW, form | bad).text
    assert not Game.objects.exists()


def test_a_part_shows_once_it_is_switched_on_or_has_data(owner, game, gm_api):
    assert {"team", "tag", "apitoken", "group", "repair"}.isdisjoint(pages(owner))
    assert owner.get("/admin/tags/tag/").status_code == 200
    ok(gm_api.post("teams", name="Red"))
    assert owner.post("/admin/add-to-game/", {"add": "tags"}).url == "/admin/tags/tag/"
    assert {"team", "tag"} <= set(pages(owner))
    for key in ("tags", "teams"):
        owner.post("/admin/add-to-game/", {"hide": key})
    assert {"team", "tag"} & set(pages(owner)) == {"team"}
    advanced = owner.get("/admin/advanced/").text
    assert all(page in advanced for page in ("/world/apitoken/", "/auth/group/", "/spawns/repair/"))


def test_every_part_leads_to_a_page(owner, game):
    for option in all_options():
        assert owner.post("/admin/add-to-game/", {"add": option.key}, follow=True).status_code == 200


def test_a_form_hides_the_fields_of_what_is_off_and_keeps_their_values(game):
    gm = Admin(game)

    def is_hidden(name):
        return f'name="{name}"' in gm.text(page_of(game)).partition('class="module aligned hidden"')[2]

    assert is_hidden("return_seconds") and not is_hidden("hold_seconds")
    gm.save(page_of(game), lives=3)
    game.refresh_from_db()
    assert (game.lives, game.return_seconds, is_hidden("return_seconds")) == (3, 300, False)


def test_the_only_type_is_preselected(game):
    kind, gm = make_type(game), Admin(game)
    assert form_values(gm.text(f"{list_of(Artifact)}add/"))["type"] == str(kind.pk)
    make_type(game, "Another")
    assert not form_values(gm.text(f"{list_of(Artifact)}add/"))["type"]


def test_opening_a_game_switches_to_it_and_signing_in_comes_back_there(owner, game, other_game):
    older, newer = sorted((game, other_game), key=lambda one: one.pk)
    assert owner.get("/admin/").wsgi_request.game == newer
    assert owner.get(page_of(older), follow=True).wsgi_request.game == older
    elsewhere = Client()
    elsewhere.force_login(User.objects.get())
    assert elsewhere.get("/admin/").wsgi_request.game == older


@pytest.mark.parametrize("address", ["/nowhere", "/admin/nowhere/"])
def test_a_wrong_address_gets_our_own_page(owner, game, address):
    response = owner.get(address)
    assert (response.status_code, "open the console" in response.text) == (404, True)
