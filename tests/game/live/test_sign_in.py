import pytest

from game.live.sockets import SIGNED_OUT
from tests.support.factories import make_player
from world.games.actions import games
from world.players import actions as players

OURS = "http://testserver"


def cookie_of(client, *joiners):
    for player in joiners:
        client.get(player.join_path)
    return f"sessionid={client.cookies['sessionid'].value}"


def test_only_a_players_token_opens_the_socket(live, player, gm_api):
    assert live.open(authorization=f"Bearer {player.token}").accepted
    assert not live.open().accepted
    for header in ("Bearer wrong", "Bearer ", f"Basic {player.token}", f"Bearer {gm_api.token}"):
        assert not live.open(authorization=header).accepted


@pytest.mark.parametrize(
    "origin", [OURS, "", "null", "http://other.test", "http://testserver:81", "http://["]
)
def test_a_cookie_counts_only_from_our_own_page(live, client, player, origin):
    assert live.open(cookie=cookie_of(client, player), origin=origin).accepted == (origin == OURS)


def test_a_session_chooses_among_its_own_players_only(live, client, game, player):
    cookie, stranger = cookie_of(client, player, make_player(game, "Fang")), make_player(game, "Stranger")
    socket = live.open(f"player={player.pk}", cookie=cookie, origin=OURS)
    live.until(lambda: socket.pda.state)
    assert socket.pda.state["player"]["name"] == "Strelok"
    assert not live.open(f"player={stranger.pk}", cookie=cookie, origin=OURS).accepted


@pytest.mark.parametrize("action", [players.revoke_access, players.reissue_access, players.delete_player])
def test_ending_a_players_access_closes_their_socket_alone(live, game, player, action):
    socket, other = live.join(player), live.join(make_player(game, "Fang"))
    action(player=player)
    live.until(lambda: socket.close_code)
    assert (socket.close_code, other.close_code) == (SIGNED_OUT, None)
    assert not live.open(authorization=f"Bearer {player.token}").accepted


def test_deleting_the_game_closes_its_sockets(live, game, gm_api, player):
    gm_api.spawn()
    socket = live.join(player)
    games.delete_game(game=game)
    live.until(lambda: socket.close_code)
    assert socket.close_code == SIGNED_OUT
