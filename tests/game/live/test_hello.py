import pytest

from game.live.sockets import TOO_LARGE
from tests.support.factories import make_artifact, make_game, make_player, north


@pytest.fixture
def player(live):
    game = make_game()
    for number in range(8):
        make_artifact(game, north(100 * number))
    return make_player(game)


def greet(live, player, message):
    socket = live.open("hello=1", authorization=f"Bearer {player.token}")
    socket.send(message)
    return socket


def test_nothing_is_sent_before_the_hello_and_a_large_frame_is_gzipped(live, player):
    waiting = live.open("hello=1", authorization=f"Bearer {player.token}")
    plain, zipped = live.join(player), greet(live, player, {"type": "hello", "gzip": True})
    live.until(lambda: zipped.pda.state)
    assert waiting.frames == []
    assert zipped.pda.markers.keys() == plain.pda.markers.keys()
    assert isinstance(plain.frames[0], str) and '"tag"' not in plain.frames[0]
    assert isinstance(zipped.frames[0], bytes) and len(zipped.frames[0]) < len(plain.frames[0]) / 2


def test_a_socket_resumes_from_its_cursor(live, player):
    first = greet(live, player, {"type": "hello"})
    live.until(lambda: first.pda.state)
    first.hang_up()
    new = make_artifact(player.game)
    second = greet(live, player, {"type": "hello", "cursor": first.pda.cursor})
    second.pda = first.pda
    live.until(lambda: second.frames)
    assert [marker["id"] for marker in second.heard("snapshot")[0]["markers"]] == [new.marker_id]
    assert len(second.pda.markers) == 9


@pytest.mark.parametrize(
    ("message", "cause"), [({"type": "hello", "cursor": "x"}, "cursor"), ({"type": "pong"}, "hello")]
)
def test_a_bad_hello_gets_a_snapshot_and_an_error(live, player, message, cause):
    socket = greet(live, player, message)
    live.until(lambda: socket.heard("error"))
    assert len(socket.pda.markers) == 8 and cause in socket.heard("error")[0]["message"]


def test_only_the_hello_may_be_long(live, player):
    hello = {"type": "hello", "cursor": "unknown" * 2001}
    socket = greet(live, player, hello)
    live.until(lambda: socket.pda.state)
    socket.send(hello)
    live.until(lambda: socket.close_code)
    assert socket.close_code == TOO_LARGE
