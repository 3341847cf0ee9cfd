"""Twenty players ask at once, through separate server processes on one database."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from functools import partial

import pytest

from tests.support.migrated import migrated_database, migrated_folder
from tests.support.server import GameMaster, Server, fix_at

PLAYERS = 20
PROCESSES = 3


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database(request, tmp_path_factory):
    """A server that never starts, and the GM token of its game."""
    env = {}
    if request.param == "postgresql":
        env["DATABASE_URL"] = migrated_database(request.getfixturevalue("postgres"))
    with Server(migrated_folder(tmp_path_factory.mktemp("race")), env) as server:
        server.command("creategame", "race")
        yield server, server.command("createtoken", "race").stdout.strip()


@contextmanager
def field(database, settings):
    """The GM, and the players spread over the processes."""
    first, token = database
    with ExitStack() as stack:
        env = {"DJANGO_SETTINGS_MODULE": f"tests.stack.{settings}"}
        servers = [stack.enter_context(first.sibling(env)) for _ in range(PROCESSES)]
        at_once(Server.start_daphne, servers)
        gm = GameMaster(servers[0], "race", token)
        gm.call("PATCH", "game", {"holdSeconds": 0})
        yield gm, [gm.new_player(f"{settings} {n}").through(servers[n % PROCESSES]) for n in range(PLAYERS)]


def at_once(act, actors):
    line = threading.Barrier(len(actors))

    def run(actor):
        line.wait()
        return act(actor)

    with ThreadPoolExecutor(len(actors)) as pool:
        return list(pool.map(run, actors))


def race(players, step, artifact):
    """The winners, and the others' answers."""
    answers = at_once(lambda player: player.extract(step, artifact), players)
    winners = [player for player, answer in zip(players, answers, strict=True) if answer.is_success]
    return winners, [answer for answer in answers if not answer.is_success]


@pytest.fixture(scope="module")
def crowd(database):
    with field(database, "slow_settings") as found:
        yield found


def test_one_wins_and_nineteen_are_told_why(crowd):
    gm, players = crowd
    artifact = gm.spawn(respawnEnabled=True)
    holders, refused_starts = race(players, "start", artifact)
    winners, refused_finishes = race(players, "complete", artifact)

    assert len(winners) == 1
    assert winners == holders
    assert [answer.status_code for answer in refused_starts + refused_finishes] == [409] * 38
    assert {answer.json()["error"]["code"] for answer in refused_starts} == {"BEING_EXTRACTED"}
    for answer in refused_finishes:
        assert answer.json()["error"]["code"] in ("BEING_EXTRACTED", "NOT_AVAILABLE")
        assert "Someone else" in answer.json()["error"]["message"]
    assert [(player, item) for player in players for item in player.bag()] == [(winners[0], "Moonlight")]
    taken = gm.artifact(artifact)
    assert (taken["state"], taken["pickupCount"]) == ("respawning", 1)
    picked_up, due = (datetime.fromisoformat(taken[key]) for key in ("lastPickupAt", "nextRespawnAt"))
    assert due - picked_up == timedelta(minutes=30)

    # A phone on a bad connection repeats its request, and the copies arrive together.
    second = gm.spawn("Flash")
    assert winners[0].extract("start", second).is_success
    copies = [winners[0].through(player.server) for player in players]
    answers = at_once(lambda copy: copy.extract("complete", second), copies)
    expected = {"markerId": second["markerId"], "slot": 2, "name": "Flash"}
    assert [answer.json() for answer in answers] == [expected] * PLAYERS
    assert winners[0].bag() == ["Moonlight", "Flash"]


def test_twenty_killing_blows_pay_once(crowd):
    gm, players = crowd
    point = gm.spawn_point()
    answers = at_once(lambda player: player.attack(point), players)
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 19
    assert sum(player.get("me")["player"]["xp"] for player in players) == 7


def test_spawns_and_kills_from_every_process_leave_one_npc(crowd):
    gm, players = crowd
    route = f"spawn-points/{gm.spawn_point('Boar')['id']}"
    steps = [f"{route}/kill", f"{route}/respawn", "game/fast-forward", f"{route}/respawn"] * 5

    def step_in(pair):
        player, step = pair
        GameMaster(player.server, gm.slug, gm.token).post(step, {"seconds": 120})

    at_once(step_in, list(zip(players, steps, strict=True)))
    gm.fast_forward(120)
    point = gm.get(route)
    assert (point["state"], point["nextSpawnAt"]) == ("Alive", None)
    assert gm.server.command("listnpcs", "--game", gm.slug).stdout.count(point["id"]) == 1
    twin = f"npc = Npc.objects.get(pk='{point['currentNpcId']}'); npc.pk = None; npc.save()"
    assert "unique" in gm.server.command("shell", "--command", twin, check=False).stderr.lower()


def test_twenty_takers_race_each_other_and_an_evolution(crowd, tmp_path):
    gm, players = crowd
    config = "[evolving]\n20 = {to=58, minutes=1}\n[room.1]\nspawns = [{id=1, item=20, x=0, y=0, respawn=99}]"
    (tmp_path / "room.toml").write_text(config)
    gm.server.command("importfile", "--game", gm.slug, str(tmp_path / "room.toml"))
    at_once(lambda player: player.post("rooms/1/enter"), players)
    steps = [partial(player.request, "POST", "rooms/1/collectibles/1/take") for player in players]
    *answers, _evolution = at_once(lambda step: step(), [*steps, partial(gm.fast_forward, 60)])
    assert sorted(answer.status_code for answer in answers) == [200] + [409] * 19
    recorded = gm.server.python("print(Event.objects.get(kind='collectible.taken').data['item'])")
    assert [item for player in players for item in player.bag() if "Item" in item] == [f"Item {recorded}"]


def test_a_pools_cap_holds_in_a_race(crowd):
    gm, players = crowd
    pool = gm.post("pools", {"name": "Woods", "maxLive": 3})["id"]
    members = [gm.spawn(respawnEnabled=True, poolId=pool) for _ in range(10)]

    def step_in(number):
        through = GameMaster(players[number].server, gm.slug, gm.token)
        if number < 10:
            through.post(f"artifacts/{members[number]['id']}/respawn")
        else:
            through.post("emissions", {"warningSeconds": 0})
        return sum(
            one["poolId"] == pool and bool(one["markerId"]) for one in through.get("artifacts")["items"]
        )

    assert set(at_once(step_in, range(14))) == {3}


def test_exactly_the_first_three_finish_a_limited_quest(crowd):
    gm, players = crowd
    objectives = [{"kind": "confirm", "text": "Reach the tower"}]
    terms = {"assigned": True, "maxCompletions": 3, "rewardXp": 1000}
    quest = gm.post("quests", {"title": "Race", "objectives": objectives, **terms})
    marshals = [(GameMaster(one.server, "race", gm.token), one.get("me")["player"]["id"]) for one in players]
    answers = at_once(
        lambda pair: pair[0].request("POST", f"players/{pair[1]}/quests/{quest['id']}/confirm"), marshals
    )
    assert sorted(answer.status_code for answer in answers) == [200] * 3 + [409] * (PLAYERS - 3)
    assert sum(player.get("me")["player"]["xp"] // 1000 for player in players) == 3


def test_the_last_in_stock_has_one_buyer(crowd):
    gm, players = crowd
    place = {"latitude": 50.1, "longitude": 30.4}
    wanted = {"itemId": gm.artifact_type("Medkit")["id"], "count": 1}
    trader = gm.post("traders", {"name": "Sidorovich", **place, "stock": [wanted | {"price": 0}]})
    route, basket = f"traders/{trader['id']}", {"buy": [wanted], **fix_at(place)}
    answers = at_once(lambda player: player.request("POST", f"{route}/trade", basket), players)

    refusals = [answer.json()["error"]["code"] for answer in answers if not answer.is_success]
    assert refusals == ["NOT_AVAILABLE"] * (PLAYERS - 1)
    assert sum(player.bag().count("Medkit") for player in players) == 1
    assert gm.get(route)["stock"][0]["left"] == 0
    gm.call("DELETE", route)


def test_control_without_the_lock_several_win(database):
    with field(database, "unlocked_settings") as (gm, players):
        holders, _refused = race(players, "start", gm.spawn(respawnEnabled=True))
    assert len(holders) > 1
