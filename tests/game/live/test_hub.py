from game.live import hub
from game.pda import audience
from tests.support.api import GmApi, fix_at, ok, place_of
from tests.support.factories import HERE, make_player, north
from tests.support.pda_model import comparable


def colors(socket):
    return [marker["color"] for marker in socket.pda.markers.values()]


def test_a_whole_cycle_reaches_every_pda(live, clock, gm_api, player_api, rival_api):
    sockets = [live.join(api.player) for api in (player_api, rival_api)]

    def all_see(expected):
        live.until(lambda: all(colors(socket) == expected for socket in sockets))

    artifact = gm_api.spawn(respawnEnabled=True)
    all_see(["green"])
    ok(player_api.start(artifact))
    all_see(["yellow"])
    player_api.pick_up(artifact, clock)
    all_see([])
    gm_api.fast_forward(1800)
    all_see(["green"])
    assert [socket.pda.state for socket in sockets] == [
        comparable(api.me()) for api in (player_api, rival_api)
    ]
    assert [socket.pda.notices for socket in sockets] == [["New artifact detected!"], []]
    assert all(one["marker"]["radiusMeters"] == 50 for one in sockets[1].messages if "marker" in one)


def test_a_fix_by_socket_or_by_http_moves_the_map(live, gm_api, player, player_api):
    marker_id, socket = gm_api.spawn()["markerId"], live.join(player)
    socket.send({"type": "location", **fix_at(north(10))})
    live.until(lambda: socket.pda.state["signal"] == 3)
    assert place_of(socket.pda.markers[marker_id]) == HERE
    player_api.locate(north(70))
    live.until(lambda: socket.pda.state["signal"] == 1)
    assert socket.pda.markers[marker_id]["radiusMeters"] == 50


def test_a_fix_by_socket_runs_the_sweep(live, clock, no_hold, gm_api, player, player_api):
    player_api.pick_up(gm_api.spawn(respawnEnabled=True))
    clock.shift(minutes=30)
    socket = live.join(player)
    assert colors(socket) == []
    socket.send({"type": "location", **fix_at(north(900))})
    live.until(lambda: colors(socket) == ["green"])


def test_a_pda_back_from_a_signal_gap_sees_the_present(live, no_hold, game, gm_api, player_api, rival_api):
    taken, deleted = gm_api.spawn(respawnEnabled=True), gm_api.spawn()
    live.join(player_api.player).hang_up()
    live.until(lambda: game.pk not in hub.hubs)
    rival_api.pick_up(taken)
    gm_api.fast_forward(1800)
    ok(gm_api.delete(f"artifacts/{deleted['id']}"))
    pda = live.join(player_api.player).pda
    assert pda.state == comparable(player_api.me())
    assert list(pda.markers) == [gm_api.reread(taken)["markerId"]]


def test_a_wave_of_sockets_is_let_in_by_turns(live, game, monkeypatch):
    monkeypatch.setattr(audience, "JOINS_PER_STEP", 1)
    sockets = [live.open(authorization=f"Bearer {make_player(game, name).token}") for name in "ABCD"]
    live.until(lambda: all(socket.pda.state for socket in sockets))
    assert [socket.pda.state["player"]["name"] for socket in sockets] == list("ABCD")


def test_a_failed_read_loses_no_change(live, gm_api, player, monkeypatch, caplog):
    socket = live.join(player)
    with monkeypatch.context() as patch:
        patch.setattr(hub, "read_changes", lambda game_id, cursor: 1 / 0)
        artifact = gm_api.spawn()
        live.until(lambda: "will try again" in caplog.text)
    live.until(lambda: socket.pda.markers)
    assert list(socket.pda.markers) == [artifact["markerId"]]


def test_another_game_is_never_heard(live, other_game, gm_api, player):
    ours, theirs = live.join(player), live.join(make_player(other_game))
    foreign, own = GmApi(other_game).spawn(), gm_api.spawn()
    live.until(lambda: ours.pda.markers and theirs.pda.markers)
    assert (list(ours.pda.markers), list(theirs.pda.markers)) == ([own["markerId"]], [foreign["markerId"]])


def test_a_change_of_the_game_sends_no_second_snapshot(live, gm_api, player, player_api):
    gm_api.spawn()
    player_api.locate(north(40))
    socket = live.join(player)
    gm_api.configure(detectionRadiusMeters=45)
    ok(gm_api.post("game/pause"))
    live.until(lambda: socket.pda.state["game"]["paused"])
    assert socket.pda.state == comparable(player_api.me())
    assert [one["type"] for one in socket.messages].count("snapshot") == 1
