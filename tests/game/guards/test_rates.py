import pytest
from django.test import Client

from game.guards import throttle
from game.live import sockets
from game.pda.audience import MAX_SOCKETS_PER_PLAYER
from tests.support.api import fix_at, ok
from tests.support.factories import HERE, make_artifact, make_player
from world.access.rates import Rate

pytestmark = pytest.mark.slow


def test_a_player_who_floods_slows_only_themselves(player_api, rival_api, gm_api, stopwatch, monkeypatch):
    monkeypatch.setattr(throttle, "PLAYER_REQUESTS", Rate(per_second=1, burst=3))
    answers = [player_api.get("me") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert answers[-1].json()["error"]["code"] == "RATE_LIMITED"
    assert rival_api.me() and all(ok(gm_api.get("game")) for _ in range(5))
    stopwatch.seconds += int(answers[-1]["Retry-After"])
    assert [player_api.get("me").status_code for _ in range(2)] == [200, 429]


def test_a_socket_may_burst_but_not_flood(live, player, stopwatch):
    socket = live.join(player)
    for _ in range(sockets.MESSAGES.burst - 1):
        socket.send({"type": "location", **fix_at(HERE)})
    socket.send("the last that is read")
    live.until(lambda: socket.heard("error"))
    assert socket.close_code is None
    socket.send({"type": "pong"})
    live.until(lambda: socket.close_code)
    assert socket.close_code == sockets.TOO_FAST


def test_the_oldest_socket_gives_way(live, game, player):
    rivals = live.join(make_player(game, "Fang"))
    oldest, *kept = [live.join(player) for _ in range(MAX_SOCKETS_PER_PLAYER + 1)]
    make_artifact(game)
    live.until(lambda: all(socket.heard("marker.appear") for socket in [rivals, *kept]))
    assert oldest.close_code == sockets.REPLACED


def test_a_socket_that_hung_up_frees_its_place(live, game, player):
    first = live.join(player)
    for _ in range(MAX_SOCKETS_PER_PLAYER + 1):
        live.join(player).hang_up()
    make_artifact(game)
    live.until(lambda: first.heard("marker.appear") or first.close_code)
    assert first.close_code is None


def test_300_phones_behind_one_address_check_in_at_once(live, game, stopwatch):
    """No time passes, and everybody mistypes twice before anybody gets it right."""
    players, phone = [make_player(game, f"Stalker {number}") for number in range(300)], Client()
    assert {phone.post("/join/", {"code": "WRONG"}).status_code for _ in players * 2} == {404}
    opened = []
    for player in players:
        phone.cookies.clear()
        assert phone.post("/join/", {"code": player.join_code}).status_code == 302
        assert phone.get("/api/push/key").status_code == 200
        cookie = f"sessionid={phone.cookies['sessionid'].value}"
        opened.append(live.open(cookie=cookie, origin="http://testserver"))
    live.until(lambda: all(socket.pda.state for socket in opened))
    assert {socket.close_code for socket in opened} == {None}
