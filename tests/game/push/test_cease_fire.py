import threading

from django.utils import translation

from game.push import dispatch, presence, safety, sending
from game.push.models import Delivery
from game.push.tasks import send_pushes
from tests.support.factories import HERE, make_artifact
from world.messages.actions.messages import send_message
from world.pauses.actions import call_cease_fire, give_all_clear
from world.players import actions as players


def titles(browser):
    return [push["title"] for push in browser.pushes]


def test_players_and_crew_get_it_once_and_the_all_clear_replaces_it(phone, subscribe, gm_api, game, say):
    gm_phone = subscribe(gm_api)
    call_cease_fire(game=game, text="Injury at the mill")
    say("Keep the gate free")
    give_all_clear(game=game)
    say()
    assert titles(gm_phone) == ["🛑 CEASE FIRE", "✅ All clear"]
    assert len(set(gm_phone.topics)) == 1 and gm_phone.topics[0]
    stop, message, clear = sorted(phone.pushes[:2], key=lambda push: push["tag"]) + phone.pushes[2:]
    assert (stop["title"], stop["body"], stop["urgent"]) == ("🛑 CEASE FIRE", "Injury at the mill", True)
    assert stop["tag"] == clear["tag"] != message["tag"]


def test_it_is_in_the_players_language(subscribe, player_api, game, monkeypatch):
    monkeypatch.setattr(safety, "_", lambda text: translation.get_language())
    player_api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "uk"
    with translation.override("en"):
        phone = subscribe(player_api)
    call_cease_fire(game=game, text="Yes")
    send_pushes()
    assert (titles(phone), phone.bodies()) == (["🛑 uk"], ["Yes"])


def test_no_limit_and_no_open_pda_holds_it_back(phone, game, player, say, monkeypatch):
    say(*"12345")
    phone.status, phone.headers = 429, {"Retry-After": "86400"}
    send_message(game=game, text="6", urgent=True)
    say()
    monkeypatch.setattr(presence, "elsewhere", lambda now: {player.pk})
    call_cease_fire(game=game, text="Stop")
    say()
    assert phone.bodies() == [*"123456", "Stop"]


def test_it_is_tried_again_while_it_stands(phone, game, clock):
    phone.status = 500
    call_cease_fire(game=game, text="Stop")
    for _ in range(2):
        send_pushes()
        clock.shift(seconds=3600)
    give_all_clear(game=game)
    phone.status = 201
    send_pushes()
    assert (titles(phone), Delivery.objects.count()) == (["🛑 CEASE FIRE"] * 2 + ["✅ All clear"], 0)


def test_a_failed_all_clear_never_follows_the_next_cease_fire(phone, game, clock):
    phone.status = 500
    call_cease_fire(game=game, text="One")
    give_all_clear(game=game)
    send_pushes()
    phone.status = 201
    call_cease_fire(game=game, text="Two")
    for _ in range(2):
        clock.shift(seconds=60)
        send_pushes()
    assert titles(phone) == ["✅ All clear", "🛑 CEASE FIRE"]


def test_it_is_not_tried_again_for_a_link_that_has_ended(phone, game, player, clock):
    phone.status = 500
    call_cease_fire(game=game, text="Stop")
    send_pushes()
    players.revoke_access(player=player)
    clock.shift(seconds=60)
    send_pushes()
    assert (len(phone.pushes), Delivery.objects.count()) == (1, 0)


def test_the_queued_story_is_dropped(phone, game, player_api):
    player_api.locate(HERE)
    make_artifact(game)
    send_message(game=game, text="ALL UNITS ATTACK", urgent=True)
    call_cease_fire(game=game, text="Stop")
    make_artifact(game)
    send_pushes()
    assert phone.bodies() == ["Stop"]


def test_a_story_that_is_being_sent_is_stopped(phone, game, say, monkeypatch):
    arrived, released, overtaken = threading.Event(), threading.Event(), dispatch._overtaken

    def stall():
        arrived.set()
        released.wait()

    def call_meanwhile(cursors):
        if arrived.is_set():
            call_cease_fire(game=game, text="Stop")
        return overtaken(cursors)

    phone.before_answer = stall
    monkeypatch.setattr(dispatch, "_overtaken", call_meanwhile)
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 600)
    try:
        say("Get ready", "ALL UNITS ATTACK")
    finally:
        released.set()
    say()
    assert phone.bodies() == ["Get ready", "Stop"]
