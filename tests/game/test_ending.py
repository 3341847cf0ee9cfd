"""The end of a game: by hand and by itself, with pauses, and its results."""

from datetime import timedelta
from itertools import permutations

import pytest

from tests.game.test_pause import (
    artifact_respawn,
    attack_cooldown,
    collectible_respawn,
    evolution,
    npc_respawn,
)
from tests.support.admin import Admin
from tests.support.api import GmApi, ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import give, make_artifact, make_player, make_quest
from tests.support.npcs import make_point, reread, strike
from tests.support.rooms import make_collectible, take
from world import tasks
from world.engine import health
from world.games.actions.cloning import clone_game
from world.models import Game, Player

pytestmark = pytest.mark.usefixtures("clock", "no_hold")

ORDERS = [
    order
    for order in permutations(["pause", "resume", "end", "reopen"])
    if order.index("pause") < order.index("resume") and order.index("end") < order.index("reopen")
]


def test_the_end_releases_holds_and_refuses_play(game, gm_api, player, player_api):
    artifact, point, quest = gm_api.spawn(), make_point(game), make_quest(game)
    make_collectible(game), give(player), ok(player_api.start(artifact))
    assert [ok(gm_api.post("game/end"))["ended"] for _twice in range(2)] == [True, True]
    assert (gm_api.state(artifact), player_api.me()["game"]["ended"]) == ("hidden", True)
    ok(gm_api.post("game/pause"))
    answers = [
        player_api.start(artifact),
        player_api.complete(artifact),
        strike(player_api, point),
        take(player_api),
        player_api.accept(quest),
        player_api.post("rooms/1/enter"),
        player_api.post("inventory/1/discard"),
    ]
    assert {refusal(answer) for answer in answers} == {"GAME_OVER"}
    assert game.events.filter(kind="game.ended").count() == 1


@pytest.mark.parametrize(
    "start", [artifact_respawn, npc_respawn, collectible_respawn, evolution, attack_cooldown]
)
def test_a_timer_stands_after_the_end_and_then_runs_the_rest(game, gm_api, player_api, clock, start):
    gm_api.configure(attackCooldownSeconds=60)
    has_fired = start(game, player_api)
    clock.tick(seconds=20)
    ok(gm_api.post("game/end"))
    clock.tick(hours=1)
    gm_api.fast_forward(3600)
    assert not has_fired()
    assert not health.most_overdue(game)
    ok(gm_api.post("game/reopen")), ok(gm_api.post("game/reopen"))
    clock.tick(seconds=39)
    assert not has_fired()
    clock.tick(seconds=1)
    assert has_fired()


@pytest.mark.parametrize("order", ORDERS, ids="-".join)
def test_a_pause_and_an_end_in_any_order_lose_no_time(game, gm_api, player_api, clock, order):
    has_fired, lasting = artifact_respawn(game, player_api), make_artifact(game, duration=timedelta(hours=1))
    for step in order:
        ok(gm_api.post(f"game/{step}"))
        if reread(game).standing_since(clock.now):
            clock.tick(hours=2)
    clock.tick(seconds=59)
    assert not has_fired()
    clock.tick(seconds=1)
    assert has_fired()
    clock.tick(minutes=58, seconds=59)
    assert reread(lasting).state == "hidden"
    clock.tick(seconds=1)
    assert reread(lasting).state == "expired"


def test_calendar_times_wait_for_a_reopening(gm_api, clock):
    artifact = gm_api.spawn(startsAt=iso(after(hours=1)))
    ok(gm_api.post("game/end"))
    clock.tick(hours=2)
    assert gm_api.state(artifact) == "scheduled"
    ok(gm_api.post("game/reopen"))
    assert gm_api.state(artifact) == "hidden"


def test_no_action_counts_after_an_automatic_end_that_no_tick_has_seen(game, gm_api, player_api, clock):
    gm_api.configure(endsAt=iso(after(hours=1)), endAutomatically=True)
    artifact = gm_api.spawn()
    clock.shift(minutes=59, seconds=59)
    ok(player_api.start(artifact))
    clock.shift(seconds=1)
    assert refusal(player_api.complete(artifact)) == "GAME_OVER"
    assert (reread(game).ended_at, player_api.bag()) == (after(hours=1), {})


def test_after_downtime_it_ended_on_time_and_a_reopening_lasts(game, gm_api, player_api, clock):
    gm_api.configure(endsAt=iso(after(seconds=20)), endAutomatically=True)
    has_fired = npc_respawn(game, player_api)
    clock.tick(hours=1)
    tasks.record_tick()
    assert (reread(game).ended_at, has_fired()) == (after(seconds=20), False)
    ok(gm_api.post("game/reopen"))
    clock.tick(seconds=39), tasks.record_tick()
    assert (reread(game).ended_at, has_fired()) == (None, False)
    clock.tick(seconds=1)
    assert has_fired()
    gm_api.configure(endsAt=iso(after(hours=2)))
    clock.tick(hours=2), tasks.record_tick()
    assert reread(game).ended_at == after(hours=2)


def test_it_need_not_end_by_itself_and_never_does_before_the_last_action(game, gm_api, clock):
    gm_api.configure(endsAt=iso(after(hours=1)), endAutomatically=False)
    clock.tick(hours=2), tasks.record_tick()
    assert not ok(gm_api.get("game"))["ended"]
    gm_api.configure(endAutomatically=True)
    assert reread(game).ended_at == clock.now


def test_a_clone_is_not_ended(game, gm_api, clock):
    gm_api.configure(startsAt=iso(after()), endsAt=iso(after(hours=1)), endAutomatically=True)
    clock.tick(hours=2), tasks.record_tick()
    clone = clone_game(source=reread(game), name="Again", slug="again", starts_at=None)
    shown = ok(GmApi(clone).get("game"))
    assert (shown["ended"], shown["endAutomatically"]) == (False, True)


def test_the_form_ticks_the_automatic_end_only_for_a_new_game(game, gm_api):
    gm_api.configure(endAutomatically=False)
    admin = Admin(game)
    admin.save("/admin/world/game/add/", name="New", slug="new", emergency_phone="+49 170 1")
    admin.save(f"/admin/world/game/{game.pk}/change/", name="Old")
    new = Game.objects.get(slug="new")
    assert (new.end_automatically, new.emergency_phone) == (True, "+49 170 1")
    assert not reread(game).end_automatically


def test_ranks_ties_and_a_players_own_result(game, other_game, gm_api, player, player_api):
    make_player(other_game, "Stranger"), make_player(game, "Last")
    for name in ("Ann", "<b>Bob"):
        Player.objects.filter(pk=make_player(game, name).pk).update(xp=50)
    item = give(player).item
    type(item).objects.filter(pk=item.pk).update(value=10)
    board = ok(gm_api.get("scoreboard"))["players"]
    assert [(one["rank"], one["score"]) for one in board] == [(1, 50), (1, 50), (3, 0), (4, 0)]
    assert board[2]["id"] == str(player.pk)
    assert refusal(player_api.get("result")) == "NOT_AVAILABLE"
    ok(gm_api.post("game/end"))
    assert ok(player_api.get("result")) == {"rank": 3, "score": 0, "playerCount": 4, "provisional": True}
    gm_api.configure(lateMinutes=0)
    assert ok(player_api.get("result"))["provisional"] is False
    admin = Admin(game)
    for url in ("/admin/scores/", "/admin/scores/print/"):
        page = admin.text(url)
        assert "Final results" in page and "Ranked by XP" in page and "<b>Bob" not in page
