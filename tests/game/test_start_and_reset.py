"""Nothing counts before the start, and practice is undone."""

from datetime import timedelta

import pytest

from artifacts.models import Artifact
from collectibles.models import Collectible
from game.audit import audit
from game.backups import automatic
from spawns.models import SpawnPoint
from tests.support.api import fix_at, ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import HERE, make_quest, make_type
from tests.support.npcs import make_point
from tests.support.player_routes import player_routes
from tests.support.rooms import make_collectible, take
from tests.support.traders import line, open_trader, trade
from traders.models import Stock
from world.engine import batches
from world.games.actions import resetting, starting
from world.games.actions.games import create_game
from world.lives.models import Life
from world.models import BagEntry, Game, Player
from world.quests.models import Quest
from world.tasks import record_tick

TOMORROW = iso(after(days=1))


@pytest.fixture
def backups(monkeypatch):
    made = []
    monkeypatch.setattr(automatic, "back_up_now", lambda reason: made.append(Player.objects.get().xp))
    return made


@pytest.fixture
def play(clock, game, gm_api, player, player_api, no_hold):
    """Plays every system, and gives a check that all of it is as new."""

    def play():
        gm_api.configure(startingMoney=100, hitButton=True)
        team = ok(gm_api.post("teams", name="Duty"))
        ok(gm_api.patch(f"players/{player.pk}", teamId=team["id"]))
        gift, bread = make_type(game, "Gift", value=10), make_type(game, "Bread")
        entry = ok(gm_api.post(f"players/{player.pk}/inventory", itemId=str(gift.pk)))
        ok(gm_api.post(f"players/{player.pk}/money", amount=20))
        quest = make_quest(game, {"Moonlight": 1}, reward_xp=50, max_completions=1)
        artifact, point, spawn = gm_api.spawn(), make_point(game), make_collectible(game)
        tag = ok(gm_api.post("tags", xp=5))["items"][0]
        trader = open_trader(gm_api, line(bread, 30, count=1, restockMinutes=10_000))

        ok(player_api.accept(quest))
        player_api.pick_up(artifact)
        ok(player_api.post("npcs/attack", markerId=str(point.current_npc_id), **fix_at(HERE)))
        ok(player_api.post("rooms/1/enter"))
        ok(take(player_api, number=spawn.number))
        ok(player_api.post("tags/claim", code=tag["code"]))
        ok(trade(player_api, trader, sell=[BagEntry.objects.get(pk=entry["id"])], buy={bread: 1}))
        ok(player_api.post("life/die"))
        ok(player_api.post("sos", text="A real call"))
        ok(gm_api.post("messages", text="Briefing"))

        def is_as_new():
            me = player_api.me()
            own = me["player"]
            assert (own["xp"], own["money"], own["alive"], own["team"]["name"]) == (0, 120, True, "Duty")
            assert (player_api.bag(), me["room"], me["game"]["practice"]) == ({1: "Gift"}, None, False)
            assert (me["sos"]["state"], me["messages"][0]["text"]) == ("open", "Briefing")
            assert [one["status"] for one in me["quests"]] == ["available"]
            assert (Artifact.objects.get().state, Artifact.objects.get().pickup_count) == ("hidden", 0)
            assert (SpawnPoint.objects.get().kill_count, Stock.objects.get().left) == (0, 1)
            assert SpawnPoint.objects.get().live_npc()
            assert Collectible.objects.get().available
            assert not Life.objects.filter(deaths__gt=0).exists()
            assert ok(gm_api.get("scoreboard"))["teams"][0]["score"] == 0
            assert audit(game.pk) == []
            clock.shift(seconds=5)
            ok(player_api.post("tags/claim", code=tag["code"]))
            ok(player_api.accept(quest))
            player_api.pick_up(gm_api.reread(artifact))
            assert (player_api.me()["player"]["xp"], Quest.objects.get().places_taken) == (55, 1)
            assert audit(game.pk) == []

        return is_as_new

    return play


def test_before_the_start_no_route_plays(clock, game, gm_api, player_api):
    gm_api.configure(startsAt=TOMORROW, hitButton=True)
    point, tag = make_point(game), ok(gm_api.post("tags", xp=5))["items"][0]
    quest, trader = make_quest(game, {"Moonlight": 1}), open_trader(gm_api)
    make_collectible(game)
    for answer in (
        player_api.post("npcs/attack", markerId=str(point.current_npc_id), **fix_at(HERE)),
        player_api.post("tags/claim", code=tag["code"]),
        player_api.accept(quest),
        player_api.post("rooms/1/enter"),
        player_api.post("life/die"),
        trade(player_api, trader, buy={make_type(game): 1}),
    ):
        assert refusal(answer) == "NOT_STARTED"
    for route in player_routes():
        status, text = route.ask(player_api, 1, HERE)
        assert "PAUSED" not in text and status < 500
    ok(player_api.post("sos"))
    assert player_api.locate(HERE)["game"]["startsAt"] == after(days=1).isoformat()

    clock.shift(days=1, minutes=1)
    assert refusal(player_api.post("tags/claim", code=tag["code"], ageSeconds=120)) == "NOT_STARTED"
    ok(player_api.post("tags/claim", code=tag["code"], ageSeconds=30))


def test_before_the_start_an_emission_kills_nobody(clock, gm_api, player_api):
    gm_api.configure(startsAt=TOMORROW)
    player_api.locate(HERE)
    ok(gm_api.post("emissions", deadly=True, warningSeconds=0))
    assert player_api.me()["player"]["alive"]


@pytest.mark.parametrize("how", ["a tick", "a refused turn", "an edit", "in batches", "practice off first"])
def test_the_start_ends_practice_and_undoes_it(clock, gm_api, player_api, play, monkeypatch, how):
    gm_api.configure(startsAt=TOMORROW, practice=True)
    is_as_new = play()
    if how == "practice off first":
        gm_api.configure(practice=False)
    if how == "an edit":
        clock.shift(minutes=5)
        gm_api.configure(startsAt=iso(after(hours=-1)))
    else:
        clock.shift(days=1)
    if how == "in batches":
        monkeypatch.setattr(starting, "FEW_ROWS", 0)
        monkeypatch.setattr(batches, "BATCH_SECONDS", 0)
        assert refusal(player_api.post("life/die")) == "NOT_STARTED"
    if how == "a refused turn":
        refusal(player_api.post("tags/claim", code="AAAAAAAAAAA"))
        assert Player.objects.get().xp == 0
    else:
        record_tick()
    is_as_new()


@pytest.mark.django_db(transaction=True)
def test_a_reset_that_a_crash_broke_off_is_finished_by_the_tick(clock, gm_api, play, monkeypatch):
    gm_api.configure(startsAt=TOMORROW, practice=True)
    is_as_new = play()
    clock.shift(days=1)
    monkeypatch.setattr(starting, "FEW_ROWS", 0)
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0)
    with monkeypatch.context() as crashing, pytest.raises(ZeroDivisionError):
        crashing.setattr(resetting.play_reset, "send", lambda lock: 1 / 0)
        record_tick()
    record_tick()
    is_as_new()


def test_reset_play_backs_up_first(clock, gm_api, player_api, play, backups):
    gm_api.configure(practice=True)
    is_as_new = play()
    clock.shift(minutes=5)
    for _ in range(2):
        ok(gm_api.keyed().post("game/reset"))
    assert len(backups) == 1 and backups[0] > 0
    assert refusal(player_api.post("life/die", ageSeconds=60)) == "NOT_STARTED"
    is_as_new()


def test_with_no_backup_or_after_the_start_nothing_is_reset(clock, gm_api, play, monkeypatch):
    play()
    monkeypatch.setattr(automatic, "back_up_now", lambda reason: 1 / 0)
    assert "backup failed" in gm_api.post("game/reset").text
    gm_api.configure(startsAt=iso(clock.now))
    assert "has started" in gm_api.post("game/reset").text
    assert Player.objects.get().xp


@pytest.mark.parametrize("settings", [{}, {"startsAt": iso(after()), "practice": True}])
def test_real_play_is_never_undone_by_a_start(clock, gm_api, play, settings):
    gm_api.configure(**settings)
    play()
    xp = Player.objects.get().xp
    gm_api.configure(startsAt=TOMORROW, practice=True)
    clock.shift(days=1)
    record_tick()
    assert (Player.objects.get().xp, Game.objects.get().practice) == (xp, False)


def test_a_new_game_ends_at_its_end(clock, db):
    game = create_game(slug="plain", ends_at=clock.now + timedelta(hours=1))
    assert game.over_since(after(hours=2)) == game.ends_at


def test_the_end_calls_off_an_emission_and_allows_no_other(clock, gm_api, player_api):
    planned = ok(gm_api.post("emissions", at=TOMORROW))
    ok(gm_api.post("emissions", deadly=True, warningSeconds=20))
    ok(gm_api.post("game/end"))
    assert player_api.me()["game"]["emissionAt"] is None
    assert refusal(gm_api.post("emissions", deadly=True)) == "GAME_OVER"
    assert refusal(gm_api.post(f"emissions/{planned['id']}/start")) == "GAME_OVER"
    ok(gm_api.post("game/reopen"))
    player_api.locate(HERE)
    clock.tick(seconds=25)
    assert player_api.me()["player"]["alive"]
