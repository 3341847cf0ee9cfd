import sys

import pytest

from alerts import actions
from alerts.models import Alert
from game.push import sending
from game.push.models import Delivery
from game.push.tasks import send_pushes
from tests.support.admin import Admin
from tests.support.api import ok
from world.engine.lock import locked
from world.models import ApiToken


@pytest.fixture
def gm_phone(subscribe, gm_api):
    return subscribe(gm_api)


@pytest.fixture
def after(clock):
    def after(seconds):
        clock.shift(seconds=seconds)
        send_pushes()

    return after


@pytest.fixture
def failed_call(gm_phone, player_api):
    gm_phone.status = 503
    ok(player_api.post("sos"))
    send_pushes()
    return Alert.objects.get()


@pytest.fixture
def warning(game):
    admin = Admin(game)
    return lambda: admin.get(f"/admin/world/player/push-warning/{game.slug}.json").json()["crewWarning"]


def test_a_call_is_tried_ever_more_slowly_until_it_gets_through(failed_call, gm_phone, game, after, warning):
    tries = []
    for seconds in (4, 1, 9, 1, 19, 1, 3600):
        after(seconds)
        tries.append(len(gm_phone.pushes))
    assert tries == [1, 2, 2, 3, 3, 4, 5]
    assert f"device of: {ApiToken.objects.get(game=game)}. 127.0.0.1 refused (503)" in warning()
    gm_phone.status = 201
    after(60)
    after(60)
    assert ([push["title"] for push in gm_phone.pushes], warning()) == (["Call for help"] * 6, "")


@pytest.mark.parametrize(
    "end",
    [actions.take_alert, actions.close_alert, lambda alert: ApiToken.objects.all().delete()],
    ids=["taken", "closed", "no longer a GM"],
)
def test_the_tries_end(failed_call, gm_phone, after, end):
    end(alert=failed_call)
    after(60)
    assert (len(gm_phone.pushes), Delivery.objects.count()) == (1, 0)


def test_new_words_in_a_taken_call_are_tried_again(failed_call, gm_phone, player_api, after):
    actions.take_alert(alert=failed_call)
    ok(player_api.post("sos", text="Now bleeding heavily"))
    after(1)
    after(5)
    assert [push["title"] for push in gm_phone.pushes[1:]] == ["More about a call for help"] * 2


def test_a_call_outlasts_an_outage_and_a_crash(gm_phone, player_api, after, monkeypatch):
    ok(player_api.post("sos"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(sending, "send", lambda *given: sys.exit())
        after(3600)
    after(1)
    assert gm_phone.pushes == []
    after(20)
    assert len(gm_phone.pushes) == 1


def test_a_busy_service_is_left_alone_for_five_minutes_at_most(failed_call, gm_phone, after):
    gm_phone.status, gm_phone.headers = 429, {"Retry-After": "86400"}
    after(5)
    after(299)
    assert len(gm_phone.pushes) == 2
    after(1)
    assert len(gm_phone.pushes) == 3


def test_an_ended_subscription_is_shown_and_its_browser_told(failed_call, gm_phone, gm_api, after, warning):
    gm_phone.status = 410
    after(5)
    after(60)
    assert len(gm_phone.pushes) == 2 and "Open the console on that device." in warning()
    assert ok(gm_api.post("push/subscribe", **gm_phone.to_json()))["hasEnded"]
    ok(gm_api.post("push/unsubscribe", endpoint=gm_phone.endpoint))
    assert warning() == ""


def test_an_alarm_whose_subject_cannot_tell_is_tried_for_a_while(gm_phone, game, player, after):
    gm_phone.status = 500
    with locked(game.pk) as lock:
        lock.emit("player.lost", player, alarm=True)
    for seconds in (0, 890, 60):
        after(seconds)
    assert (len(gm_phone.pushes), Delivery.objects.count()) == (2, 0)
