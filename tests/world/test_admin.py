import re
from datetime import UTC, datetime

import pytest
from django.contrib import admin as django_admin
from django.contrib.auth.models import User
from django.test import Client

from artifacts.models import Artifact, ArtifactType
from tests.support.admin import Admin, errors, list_of, page_of, table_errors
from tests.support.factories import give, make_artifact, make_player, make_quest, make_type
from world.models import Game, Player
from world.quests.models import Quest

OUR_MODELS = [model for model in django_admin.site._registry if model._meta.app_label not in ("auth", "axes")]


@pytest.fixture
def admin(game):
    return Admin(game)


@pytest.mark.parametrize("model", OUR_MODELS, ids=lambda model: model.__name__)
def test_a_game_master_can_open_every_list_and_form(admin, model):
    assert admin.get(list_of(model)).status_code == 200
    assert admin.get(f"{list_of(model)}add/").status_code in (200, 403)


def test_a_game_master_with_no_game_can_only_make_one(db):
    admin = Admin()
    assert "/artifacts/" not in admin.text("/admin/")
    admin.save("/admin/world/game/add/", name="Raid", slug="raid")
    assert list(admin.user.games.values_list("slug", flat=True)) == ["raid"]


@pytest.mark.parametrize("make", [make_artifact, make_player, make_quest, make_type, lambda game: game])
def test_another_games_rows_are_out_of_reach(admin, other_game, make):
    row = make(other_game)
    assert page_of(row) not in admin.text(list_of(row))
    assert admin.get(page_of(row)).url == "/admin/"
    admin.post(f"{list_of(row)}{row.pk}/delete/", {"post": "yes"})
    admin.run_action("delete_selected", row, post="yes")
    assert type(row).objects.filter(pk=row.pk).exists()
    assert admin.get(f"{list_of(row)}?_game={other_game.slug}").status_code == 404


def test_a_form_saves_into_the_game_it_was_opened_in(game, other_game):
    admin, add = Admin(game, other_game), f"{list_of(Player)}add/"
    opened = admin.open_form(f"{add}?_game={game.slug}")
    admin.get(f"/admin/?_game={other_game.slug}")
    admin.save(add, opened, name="Wolf")
    assert Player.objects.get().game == game


def test_a_list_action_acts_on_the_game_it_was_opened_in(game, other_game, player):
    admin, stranger = Admin(game, other_game), make_player(other_game)
    form = admin.text(f"{list_of(Player)}?_game={game.slug}").partition('id="changelist-form"')[2]
    pinned = dict(re.findall(r'name="(_game)" value="(\w+)"', form))
    admin.get(f"/admin/?_game={other_game.slug}")
    admin.run_action("revoke", player, select_across="1", index="0", sure="1", **pinned)
    assert list(Player.objects.exclude(token_fingerprint="")) == [stranger]


def test_thousands_of_rows_can_be_named_for_deleting(admin, player):
    gone = [Player() for _ in range(1500)]
    admin.run_action("delete_selected", player, *gone, post="yes")
    assert not Player.objects.exists()


def test_deleting_too_many_offers_the_first_of_them(admin, game, player, monkeypatch):
    monkeypatch.setattr("world.admin.base.MOST_DELETED_AT_ONCE", 2)
    make_player(game, "Fang"), make_player(game, "Ghost")
    page = admin.run_action("delete_selected", player, select_across="1", index="0").text
    assert page.count('name="_selected_action"') == 2
    assert "Repeat this for the rest" in page


def test_naming_an_account_as_master_is_all_it_needs(game):
    owner, newcomer = Admin(game), User.objects.create_user("newcomer")
    User.objects.filter(pk=owner.user.pk).update(is_superuser=True)
    owner.save(page_of(game), masters=newcomer.pk)
    client = Client()
    client.force_login(newcomer)
    assert client.get(list_of(Artifact)).status_code == 200


def test_a_games_times_are_in_the_zone_on_its_form(admin, game):
    admin.save(page_of(game), time_zone="Asia/Tokyo", starts_at="2099-01-01T09:00")
    admin.save(page_of(game))
    assert Game.objects.get().starts_at == datetime(2099, 1, 1, tzinfo=UTC)


def test_deleting_a_game_takes_all_of_it(admin, game, player):
    make_artifact(game), make_quest(game), give(player)
    admin.post(f"{list_of(game)}{game.pk}/delete/", {"post": "yes"})
    assert not (Game.objects.exists() or Player.objects.exists() or Artifact.objects.exists())


def test_a_type_in_a_bag_cannot_be_deleted(admin, game, player):
    give(player, "Bolt")
    admin.run_action("delete_selected", make_type(game, "Bolt"), post="yes")
    assert player.bag.count() == 1


def test_a_repeated_type_name_is_a_field_error(admin, game):
    make_type(game, "Flash")
    assert set(errors(admin.submit(f"{list_of(ArtifactType)}add/", name="Flash"))) == {"name"}


def test_a_join_link_is_shown_until_it_is_revoked(admin, player):
    link = player.join_path
    assert link in admin.text(page_of(player))
    assert Client().get(link).status_code == 302
    question = admin.run_action("revoke", player, _back_to_row="").text.partition('<div id="content"')[2]
    assert player.name in question and link in admin.text(page_of(player))
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', question))
    assert admin.post(list_of(Player), {**hidden, "sure": "1"}).url == page_of(player)
    assert link not in admin.text(page_of(player))
    assert Client().get(link).status_code == 404


def test_a_quest_is_saved_with_its_objectives_or_not_at_all(admin, game):
    add, kind = f"{list_of(Quest)}add/", make_type(game)
    first = {"title": "Hunt", "objectives-0-item": kind.pk, "objectives-0-count": "3"}
    twice = {"objectives-TOTAL_FORMS": "2", "objectives-1-item": kind.pk, "objectives-1-count": "1"}
    twice["objectives-1-kind"] = "collect"
    assert "same target" in table_errors(admin.submit(add, **first, **twice))[1]["item"][0]
    assert not Quest.objects.exists()
    admin.save(add, **first)
    admin.save(page_of(Quest.objects.get()), title="Big hunt")
    assert [str(objective) for objective in Quest.objects.get().objectives.all()] == ["3 × Moonlight"]
