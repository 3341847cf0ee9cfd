import math

import pytest

from game.live.sockets import SILENT, TOO_LARGE
from tests.support.api import fix_at
from tests.support.factories import HERE

LOCATION = {"type": "location", **fix_at(HERE)}


def test_the_snapshot_is_first_even_for_a_client_that_speaks_at_once(live, gm_api, player):
    gm_api.spawn()
    socket = live.open(authorization=f"Bearer {player.token}")
    socket.send("nonsense")
    socket.send(LOCATION)
    live.until(lambda: socket.heard("error") and socket.pda.state["signal"] == 3)
    assert socket.messages[0]["type"] == "snapshot"


@pytest.mark.parametrize(
    ("frame", "named"),
    [
        ("", "JSON"),
        ("[]", "JSON"),
        pytest.param("[" * 1900, "JSON", id="deep"),
        (b"\xff\xfe\xfd", "JSON"),
        ({"type": "dance"}, "type"),
        ({"type": "location"}, "latitude"),
        (LOCATION | {"latitude": math.nan}, "latitude"),
        (LOCATION | {"longitude": 181}, "longitude"),
        (LOCATION | {"accuracy": -1}, "accuracy"),
    ],
)
def test_a_bad_frame_is_answered_and_the_socket_goes_on(live, gm_api, player, frame, named):
    gm_api.spawn()
    socket = live.join(player)
    socket.send(frame)
    socket.send(LOCATION)
    live.until(lambda: socket.heard("detector"))
    (error,) = socket.heard("error")
    assert named in error["message"]


def test_a_huge_frame_closes_the_socket(live, player):
    socket = live.join(player)
    socket.send(" " * 5000)
    live.until(lambda: socket.close_code)
    assert socket.close_code == TOO_LARGE


def test_pings_come_every_10_s_and_30_s_without_a_pong_closes(live, clock, player):
    answering, silent = live.join(player), live.join(player)
    for count in range(1, 5):
        assert silent.close_code is None
        clock.shift(seconds=10)
        live.until(lambda count=count: len(answering.heard("ping")) == count)
        answering.send({"type": "pong"})
        # Frames are handled in order, so this one's error shows that the pong has arrived.
        answering.send({})
        live.until(lambda count=count: len(answering.heard("error")) == count)
    assert (answering.close_code, silent.close_code) == (None, SILENT)
