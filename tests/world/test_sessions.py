from datetime import timedelta

from django.test import Client

from tests.support.factories import make_player
from world.sessions.store import OLD_KEY_SECONDS


def test_a_request_under_way_survives_a_sign_in_in_another_tab(clock, game, client):
    first, second = make_player(game, "First"), make_player(game, "Second")
    client.get(f"/join/{first.token}/")
    old = client.cookies["sessionid"].value
    client.get(f"/join/{second.token}/")
    assert client.cookies["sessionid"].value != old

    def with_old_cookie(player):
        return Client(headers={"Cookie": f"sessionid={old}"}).get(f"/pda/?player={player.pk}")

    assert with_old_cookie(first).status_code == 200
    assert with_old_cookie(second).status_code == 401
    assert "sessionid" not in with_old_cookie(first).cookies
    clock.shift(seconds=OLD_KEY_SECONDS + 1)
    assert with_old_cookie(first).status_code == 401
    clock.shift(seconds=timedelta(days=30).total_seconds())
    assert {client.get(f"/pda/?player={one.pk}").status_code for one in (first, second)} == {200}
