from game.push import presence
from game.push.models import GmSubscription
from game.push.tasks import send_pushes
from tests.support.admin import Admin
from tests.support.api import GmApi, ok
from world.engine.lock import locked
from world.models import ApiToken


def test_a_gm_hears_of_a_call_until_their_token_is_revoked(subscribe, gm_api, other_game, player_api, say):
    phone, stranger = subscribe(gm_api), subscribe(GmApi(other_game))
    ok(player_api.post("sos"))
    ok(player_api.post("sos"))
    say("Lunch")
    assert ([push["title"] for push in phone.pushes], stranger.pushes) == (["Call for help"], [])
    ApiToken.objects.filter(game=gm_api.game).delete()
    ok(player_api.post("sos", text="Hurry"))
    send_pushes()
    assert (len(phone.pushes), GmSubscription.objects.count()) == (1, 1)


def test_an_account_hears_until_it_loses_the_game(service, game, player_api):
    gm = Admin(game)
    phone = service.new_browser(ok(gm.get("/api/admin/push/key"))["publicKey"])
    ok(gm.post("/api/admin/push/subscribe", phone.to_json(), content_type="application/json"))
    for text in ("Ankle", "Hurry"):
        ok(player_api.post("sos", text=text))
        send_pushes()
        game.masters.clear()
    assert (len(phone.pushes), GmSubscription.objects.count()) == (1, 0)


def test_urgent_messages_pass_the_allowance_and_an_open_pda(phone, game, player, monkeypatch):
    monkeypatch.setattr(presence.here, "players", lambda: {player.pk})
    with locked(game.pk) as lock:
        for urgent in [False, *[True] * 7]:
            lock.emit("broadcast.sent", notice="Stop", urgent=urgent)
    send_pushes()
    assert [push["urgent"] for push in phone.pushes] == [True] * 7
