"""Pickups made with no signal, and the claims that say they were earlier."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from artifacts.actions import lifecycle
from artifacts.models import Artifact, Pickup
from game.audit import audit
from tests.support.admin import Admin
from tests.support.api import GmApi, PlayerApi, fix_at, ok, place_of, refusal
from tests.support.factories import make_game, make_player, north
from world.engine.lock import locked
from world.tracking import positions

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture(autouse=True)
def allowed(game, gm_api):
    gm_api.configure(offlinePickups=True)


@pytest.fixture
def artifact(gm_api, clock, player, bea):
    spawned = gm_api.spawn()
    clock.shift(minutes=10)
    return spawned


@pytest.fixture
def bea(game):
    return PlayerApi(make_player(game, "Bea"))


def late(api, artifact, age, place=None):
    fix = fix_at(place or place_of(artifact))
    return api.post("artifacts/extract/late", markerId=artifact["markerId"], ageSeconds=age, **fix)


def said(response):
    return response.content.decode()


def test_spots_and_the_route_go_with_the_setting(artifact, gm_api, player_api):
    assert player_api.locate(north(900))["markers"][0]["spot"] == place_of(artifact)._asdict()
    gm_api.configure(offlinePickups=False)
    for snapshot in (player_api.me(), player_api.locate(north(900))):
        assert "spot" not in snapshot["markers"][0]
    assert refusal(late(player_api, artifact, 60)) == "NOT_AVAILABLE"


def test_it_wins_once_and_does_not_move_the_player(artifact, game, gm_api, player, player_api):
    player_api.locate(north(5000))
    won = ok(late(player_api, artifact, 60))
    ok(gm_api.post("game/pause"))
    assert ok(late(player_api, artifact, 60)) == won
    assert player_api.bag() == {1: "Moonlight"}
    assert positions.track_of(player.pk).latest.fix.place == north(5000)
    assert audit(game.pk) == []


def test_out_of_reach_or_before_it_appeared(artifact, player_api):
    assert refusal(late(player_api, artifact, 60, north(100))) == "TOO_FAR"
    assert "not there yet" in said(late(player_api, artifact, 610))
    ok(late(player_api, artifact, 602))


@pytest.mark.parametrize("too_close, apart", [(129, 130), (71, 70)])
def test_a_hold_apart_in_any_order(too_close, apart, game, gm_api, player_api, clock):
    first, second = gm_api.spawn(), gm_api.spawn()
    clock.shift(minutes=10)
    ok(late(player_api, first, 100))
    assert refusal(late(player_api, second, too_close)) == "TOO_EARLY"
    ok(late(player_api, second, apart))
    gm_api.configure(holdSeconds=300)
    assert audit(game.pk) == []
    Pickup.objects.update(happened_at=F("appeared_at") - timedelta(minutes=1))
    findings = " ".join(audit(game.pk))
    assert "less than a hold" in findings
    assert "did not lie there" in findings


def test_a_hold_in_progress_loses(artifact, game, player, player_api, bea):
    ok(player_api.start(artifact))
    ok(late(bea, artifact, 60))
    told = game.events.get(kind="artifact.hold_beaten")
    assert (told.recipients.players, "notice" in told.data) == ({player.pk}, True)
    assert "Bea got it first." in said(player_api.complete(artifact))
    assert audit(game.pk) == []


@pytest.mark.parametrize("ends", [False, True])
def test_the_respawn_runs_from_arrival(ends, gm_api, player_api, clock):
    artifact = gm_api.spawn()
    Artifact.objects.update(respawn_enabled=True, respawn_delay_minutes=15)
    clock.shift(minutes=10)
    if ends:
        ok(gm_api.post("game/end"))
    clock.shift(minutes=5)
    ok(late(player_api, artifact, 400))
    ok(gm_api.post("game/reopen"))
    assert Artifact.objects.get().spawned_at == timezone.now() + timedelta(minutes=15)


def test_what_lay_until_the_end_waits_for_late_phones(game, gm_api, player_api, clock):
    end = (timezone.now() + timedelta(minutes=10)).isoformat()
    gm_api.configure(endsAt=end, endAutomatically=True)
    first, second = gm_api.spawn(expiresAt=end), gm_api.spawn(expiresAt=end)
    clock.tick(minutes=20)
    with locked(game.pk) as lock:
        lifecycle.settle(lock, Artifact.objects.get(pk=first["id"]))
    assert gm_api.state(first) == "expired"
    assert refusal(late(player_api, first, 60)) == "GAME_OVER"
    ok(late(player_api, first, 700))
    assert ok(gm_api.get("scoreboard"))["provisional"] is True
    clock.tick(minutes=60)
    assert refusal(late(player_api, second, 4400)) == "GAME_OVER"
    assert ok(gm_api.get("scoreboard"))["provisional"] is False
    assert audit(game.pk) == []


@pytest.fixture
def dispute(artifact, gm_api, player_api, bea):
    ok(late(bea, artifact, 60))
    assert "Bea got it first." in said(late(player_api, artifact, 120))
    (listed,) = ok(gm_api.get("disputes"))["items"]
    return f"disputes/{listed['id']}"


def test_only_an_earlier_claim_in_reach_is_listed(artifact, gm_api, player_api, bea):
    ok(late(bea, artifact, 60))
    for claim in [(30,), (120, north(100)), (9000,)]:
        refusal(late(player_api, artifact, *claim))
    assert ok(gm_api.get("disputes"))["count"] == 0


def test_the_gm_moves_that_very_item(dispute, game, gm_api, player_api, bea):
    (entry,) = bea.me()["inventory"]
    assert GmApi(make_game("other")).post(f"{dispute}/move").status_code == 404
    for _ in range(2):
        assert ok(gm_api.post(f"{dispute}/move"))["state"] == "moved"
    assert (bea.bag(), player_api.me()["inventory"]) == ({}, [entry])
    for api in (bea, player_api):
        assert ["found it first" in one["text"] for one in api.me()["messages"]] == [True]
    assert gm_api.post(f"{dispute}/dismiss").status_code == 422
    assert audit(game.pk) == []


def test_other_claims_follow_the_item(dispute, artifact, game, gm_api):
    earliest, between = (PlayerApi(make_player(game, name)) for name in ("Cy", "Di"))
    game.players.update(created_at=F("created_at") - timedelta(minutes=10))
    refusal(late(earliest, artifact, 200)), refusal(late(between, artifact, 90))
    moved = ok(gm_api.post(f"{dispute}/move"))
    (left,) = ok(gm_api.get("disputes"))["items"]
    assert (left["claimant"]["name"], left["winner"]) == ("Cy", moved["claimant"])
    ok(gm_api.post(f"disputes/{left['id']}/move"))
    assert earliest.bag() == {1: "Moonlight"}
    assert audit(game.pk) == []


def test_a_move_that_cannot_be_made_says_why(dispute, game, gm_api, player_api, bea):
    gm_api.configure(inventorySlots=1, holdSeconds=0)
    player_api.pick_up(gm_api.spawn())
    assert "is full" in said(gm_api.post(f"{dispute}/move"))
    ok(gm_api.delete(f"players/{bea.player.pk}/inventory/{bea.me()['inventory'][0]['id']}"))
    assert "no longer in the winner" in said(gm_api.post(f"{dispute}/move"))
    assert ok(gm_api.post(f"{dispute}/dismiss"))["state"] == "dismissed"
    assert (ok(gm_api.get("disputes"))["count"], audit(game.pk)) == (0, [])


def test_the_history_shows_both_times(artifact, game, player_api):
    ok(late(player_api, artifact, 90))
    arrived = timezone.now().astimezone(game.zone)
    page = Admin(game).text("/admin/world/event/")
    assert f"{arrived:%X}<br><small>by the phone: {arrived - timedelta(seconds=90):%Y-%m-%d %X}" in page


@pytest.mark.parametrize("url", ["/admin/scores/", "/admin/scores/print/"])
def test_results_are_provisional_while_phones_may_be_late(url, game, gm_api, clock):
    admin = Admin(game)
    assert "provisional" not in admin.text(url)
    ok(gm_api.post("game/end"))
    assert ("provisional" in admin.text(url), "Final results" in admin.text(url)) == (True, False)
    clock.shift(minutes=60)
    assert ("provisional" in admin.text(url), "Final results" in admin.text(url)) == (False, True)
