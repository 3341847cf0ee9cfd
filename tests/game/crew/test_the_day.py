from game.push.models import GmSubscription
from game.push.tasks import send_pushes
from tests.support.api import fix_at, invalid_fields, ok
from tests.support.factories import HERE
from tests.support.npcs import make_point
from world.crew.models import CrewPosition
from world.games.actions.erasing import erase_positions
from world.players.actions import revoke_access


def test_the_history_names_the_marshal(game, marshal):
    ok(marshal.post("game/pause"))
    assert game.events.get(kind="game.paused").actor == "Anna"


def test_a_marshal_moves_things_and_changes_nothing_else(game, gm_api, marshal):
    there = round(HERE.latitude + 0.001, 5)
    for route, field in (
        (f"artifacts/{gm_api.spawn()['id']}", "originalLatitude"),
        (f"spawn-points/{make_point(game).pk}", "latitude"),
    ):
        before = ok(marshal.get(route))
        assert marshal.patch(route, name="Mine", **{field: there}).status_code == 403
        assert ok(marshal.get(route)) == before
        assert ok(marshal.patch(route, **{field: there}))[field] == there


def test_a_marshal_checks_in_and_replaces_a_lost_card(game, marshal):
    preview = marshal.browser.post("/admin/check-in/", {"pasted": "Ghost"}).context
    marshal.browser.post("/admin/check-in/", {"ticket": preview["ticket"], "add": preview["digest"]})
    lost = game.players.get()
    card = f"/admin/check-in/cards/{lost.pk}/"
    for page in ("/admin/check-in/cards/", card, f"{card}?print"):
        assert lost.join_code in marshal.browser.get(page).content.decode()
    marshal.browser.post(card, {"reissue": ""})
    assert game.players.get().token != lost.token
    revoke_access(player=lost)
    marshal.browser.post(card, {"reissue": ""})
    assert game.players.get().join_path is None


def test_a_marshal_is_pushed_to_while_they_are_one(subscribe, gm_api, marshal, player_api):
    phone = subscribe(marshal)
    for text in ("Ankle", "Hurry"):
        ok(player_api.post("sos", text=text))
        send_pushes()
        ok(gm_api.patch(marshal.route, role="observer"))
    assert (len(phone.pushes), GmSubscription.objects.count()) == (1, 0)


def test_the_console_follows_a_shared_position(clock, marshal, live):
    socket, key = marshal.watch(live), f"crew:{marshal.member.pk}"

    def after_a_round():
        heard = len(socket.messages)
        clock.shift(seconds=3)
        live.until(lambda: len(socket.messages) > heard)
        return socket.messages[-1]["rows"][key]["place"]

    assert socket.messages[0]["rows"][key]["place"] is None
    ok(marshal.post("crew/position", **fix_at(HERE)))
    ok(marshal.post("crew/position", latitude=1, longitude=1, accuracy=5, fixAgeSeconds=1e300))
    assert after_a_round() == [round(degrees, 6) for degrees in HERE]
    ok(marshal.request("DELETE", "crew/position"))
    assert after_a_round() is None


def test_a_position_goes_with_the_players_or_with_the_card(game, gm_api, marshal):
    assert invalid_fields(gm_api.post("crew/position", **fix_at(HERE))) == {"body"}
    for end in (lambda: erase_positions(game=game), lambda: gm_api.post(f"{marshal.route}/revoke")):
        ok(marshal.post("crew/position", **fix_at(HERE)))
        end()
        assert not CrewPosition.objects.exists()
