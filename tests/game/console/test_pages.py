import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client

from artifacts.models import Artifact
from collectibles.models import Collectible
from game.demo.seed import create_demo
from spawns.models import Npc
from tests.support.admin import Admin
from tests.support.clock import after
from tests.support.factories import make_artifact, make_player, pick_up
from tests.support.npcs import reread
from tests.support.rooms import make_room
from world.games.actions.games import update_game
from world.models import Game
from world.players.actions import reissue_access
from world.quests.models import Objective


@pytest.fixture
def admin(game, clock):
    return Admin(game)


def names(game):
    return sorted(game.players.values_list("name", flat=True))


def test_one_bad_name_adds_nobody(admin, game):
    assert b"at most 100" in admin.post("/admin/check-in/", {"pasted": "Ann\n" + "x" * 101}).content
    assert names(game) == []


def test_a_cards_code_works_until_it_is_reissued(admin, player):
    assert player.join_code in admin.text("/admin/check-in/cards/")
    phone = Client()
    phone.post("/join/", {"code": player.join_code.lower().replace("-", " ")})
    assert phone.get("/api/me").json()["player"]["name"] == player.name
    reissue_access(player=player)
    assert (
        phone.get("/api/me").status_code,
        phone.post("/join/", {"code": player.join_code}).status_code,
    ) == (401, 404)


def test_door_signs(admin, game):
    make_room(game, name="Lab", entry="code", code="4711")
    assert "4711" in admin.text("/admin/check-in/door-signs/")
    for host, warns in (("127.0.0.1:8000", True), ("192.168.1.5:8000", False)):
        page = admin.get("/admin/check-in/door-signs/", headers={"Host": host})
        assert ("this computer alone" in page.text) == warns


def test_analytics_and_its_filters(admin, game, player, clock):
    found, _unfound = make_artifact(game), make_artifact(game, type_name="Flash")
    clock.shift(minutes=9.5)
    pick_up(player, found, clock)
    spawns = admin.get("/admin/analytics/").context["spawns"]
    assert [(row["count"], row.get("median")) for row in spawns] == [(0, None), (1, 10)]
    totals = [
        admin.get(f"/admin/analytics/?{query}").context["total"]
        for query in ("", "type=Flash", "since=2025-06-01T11:00", "until=2025-06-01T11:00")
    ]
    assert totals == [1, 0, 0, 1]


def test_unfound_artifacts_do_not_crowd_out_the_found(admin, game, player, clock, monkeypatch):
    monkeypatch.setattr("artifacts.views.MOST_SPAWNS_LISTED", 1)
    found, *_unfound = [make_artifact(game) for _ in range(3)]
    pick_up(player, found, clock)
    page = admin.get("/admin/analytics/")
    assert [row["count"] for row in page.context["spawns"]] == [0, 1]
    assert "Not found, and not listed: 1." in page.text
    assert "Found sooner" not in page.text


def test_no_cell_of_an_export_is_a_formula(admin, game, clock):
    pick_up(make_player(game, "=1+1"), make_artifact(game, type_name="@SUM(A1)"), clock)
    scores, history = (
        list(csv.reader(io.StringIO(admin.text(f"/admin/{name}.csv")))) for name in ("scores", "history")
    )
    assert scores[1] == ["1", "'=1+1", "0", "0", "1", "0", "0", "0"]
    assert ["Artifact picked up", "'@SUM(A1)", "'=1+1", "'=1+1"] in [row[2:6] for row in history]


def test_a_clone_has_the_set_up_as_new_at_its_own_time(db, clock):
    demo = update_game(game=create_demo(), time_zone="UTC", starts_at=after(hours=-1), ends_at=after(hours=5))
    timed = make_artifact(demo, starts_at=after(hours=0), expires_at=after(hours=2), name="timed")
    pick_up(demo.players.first(), timed, clock)
    admin = Admin(demo)
    admin.post(
        "/admin/afterwards/", {"clone": "1", "name": "Next", "slug": "", "starts_at": "2030-01-01T09:00"}
    )
    clone, start = Game.objects.get(slug="next"), datetime(2030, 1, 1, 9, tzinfo=UTC)
    assert (clone.ends_at, clone.players.count(), admin.user in clone.masters.all()) == (
        start + timedelta(hours=6),
        0,
        True,
    )
    assert clone.map_picture.name.startswith(f"{clone.pk}/")
    copy = Artifact.objects.get(game=clone, name="timed")
    assert (copy.state, copy.pickup_count, copy.starts_at) == ("scheduled", 0, start + timedelta(hours=1))
    assert (copy.type.game, reread(timed).pickup_count) == (clone, 1)
    for model, path in [
        (Npc, "point__template__game"),
        (Collectible, "original_item__game"),
        (Objective, "foe__game"),
    ]:
        assert (
            model.objects.filter(**{path: clone}).count() == model.objects.filter(**{path: demo}).count() > 0
        )
