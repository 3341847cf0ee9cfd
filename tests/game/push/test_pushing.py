import threading
from datetime import timedelta

import pytest
from django.utils import timezone, translation
from django.utils.http import http_date

from game.pda import open_sockets
from game.push import dispatch, notices, presence, sending
from game.push.models import Cursor, Subscription
from game.push.tasks import send_pushes
from tests.support.api import ok
from tests.support.factories import HERE, make_artifact, make_quest, north
from world.messages.actions.messages import send_message
from world.players import actions as players
from world.teams.actions import change_team, create_team


@pytest.fixture
def spawn(game):
    def spawn():
        make_artifact(game)
        send_pushes()

    return spawn


def test_messages_reach_their_addressees_once(phone, subscribe, rival_api, player, say):
    rival = subscribe(rival_api)
    say("Сховайся", to=player)
    say("Lunch")
    send_pushes()
    assert (phone.bodies(), rival.bodies()) == (["Сховайся", "Lunch"], ["Lunch"])
    assert phone.pushes[0]["tag"] != phone.pushes[1]["tag"]
    assert phone.claims["sub"] == "mailto:zonekeeper@example.com"
    assert 0 < phone.claims["exp"] - timezone.now().timestamp() <= 24 * 3600


@pytest.mark.parametrize(("meters", "minutes", "told"), [(190, 50, True), (210, 0, False), (0, 61, False)])
def test_an_artifact_is_told_to_those_last_seen_near(
    phone, player_api, game, clock, spawn, meters, minutes, told
):
    player_api.locate(north(meters))
    clock.shift(seconds=minutes * 60)
    spawn()
    url = f"/pda/?player={player_api.player.pk}"
    assert phone.pushes == told * [
        {"title": "New artifact detected!", "body": game.name, "tag": "artifact", "url": url}
    ]


def test_quests_gate_artifacts(phone, game, gm_api, player_api, spawn):
    gm_api.configure(markers=game.Markers.QUEST)
    player_api.locate(HERE)
    spawn()
    assert phone.pushes == []
    ok(player_api.accept(make_quest(game)))
    spawn()
    assert len(phone.pushes) == 1


def test_only_our_words_are_translated(subscribe, player_api, say, monkeypatch):
    monkeypatch.setattr(notices, "_", lambda text: translation.get_language())
    player_api.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "de"
    with translation.override("en"):
        phone = subscribe(player_api)
    say("Yes")
    assert (phone.pushes[0]["title"], phone.bodies()) == ("de", ["Yes"])


def test_each_topic_has_its_limit(phone, player_api, clock, say, spawn):
    player_api.locate(HERE)
    spawn()
    spawn()
    say(*"1234567")
    clock.shift(seconds=60)
    say(*"89")
    assert phone.bodies()[1:] == list("123458")


def test_an_open_pda_gets_no_push(phone, player, live, say):
    socket = live.join(player)
    say("open")
    socket.hang_up()
    live.until(lambda: not presence.here.players())
    say("closed")
    assert phone.bodies() == ["closed"]


def test_another_process_counts_until_it_falls_silent(phone, player, clock, say):
    other = open_sockets.OpenSockets()
    register = presence.Register(other)
    other.opened(player.pk)
    other.opened(player.pk)
    other.closed(player.pk)
    for _ in range(2):
        register.save_presence()
        clock.shift(seconds=30)
        say("open")
        clock.shift(seconds=5)
        say()
    clock.shift(seconds=30)
    say("killed")
    assert phone.bodies() == ["killed"]


def test_old_news_is_skipped(phone, game, clock, subscribe, rival_api, say):
    send_message(game=game, text="stale")
    clock.shift(seconds=301)
    send_message(game=game, text="early")
    rival = subscribe(rival_api)
    say("late")
    assert (phone.bodies(), rival.bodies()) == (["early", "late"], ["late"])


def test_one_of_two_workers_takes_an_event(phone, game):
    send_message(game=game, text="Once")
    cursors = [Cursor.objects.select_related("game").get() for _ in range(2)]
    assert [len(dispatch.take_events(cursor, timezone.now())) for cursor in cursors] == [1, 0]


def test_without_subscribers_a_run_is_one_query(service, player, django_assert_num_queries):
    with django_assert_num_queries(1):
        send_pushes()


@pytest.mark.parametrize("action", [players.revoke_access, players.reissue_access, players.delete_player])
def test_ending_a_link_ends_its_subscriptions(phone, player, say, action):
    action(player=player)
    say("Secret")
    assert (phone.pushes, Subscription.objects.count()) == ([], 0)


@pytest.mark.parametrize(("status", "kept"), [(404, False), (410, False), (500, True), (307, True)])
def test_a_refusal_is_neither_retried_nor_followed(phone, service, say, status, kept):
    elsewhere = service.new_browser(phone.server_key)
    elsewhere.key, elsewhere.secret = phone.key, phone.secret
    phone.status, phone.headers = status, {"Location": elsewhere.endpoint}
    say("one", "two")
    assert (phone.bodies(), elsewhere.pushes, Subscription.objects.exists()) == (["one"], [], kept)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(phone, clock, say, as_date):
    header = http_date(timezone.now().timestamp() + 120) if as_date else "120"
    phone.status, phone.headers = 429, {"Retry-After": header}
    for text in ("refused", "too soon", "in time"):
        say(text)
        clock.shift(seconds=70)
    assert phone.bodies() == ["refused", "in time"]


@pytest.mark.parametrize(("header", "seconds"), [("", 60), ("-5", 60), ("soon", 60), ("9" * 400, 86400)])
def test_an_odd_retry_after_is_bounded(header, seconds):
    now = timezone.now()
    assert sending.retry_time(header, now) == now + timedelta(seconds=seconds)


def test_the_service_is_checked_again_at_sending(phone, settings, say):
    settings.PUSH_SERVICES = []
    say("Hello")
    assert phone.pushes == []


def test_a_run_does_not_start_while_one_waits(phone, say, monkeypatch):
    runs = []

    def run_again():
        monkeypatch.setattr(dispatch, "push_new_events", lambda: runs.append("second"))
        send_pushes.run()
        runs.append("returned")

    phone.before_answer = run_again
    say("Hello")
    assert runs == ["returned"]


def test_a_silent_service_is_given_up_on(phone, say, monkeypatch, caplog):
    released = threading.Event()
    phone.before_answer = released.wait
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.05)
    try:
        say("Hello")
    finally:
        released.set()
    assert "TimeoutError" in caplog.text and Subscription.objects.exists()


def test_what_is_for_a_team_is_pushed_to_its_members_only(game, phone, subscribe, player_api, rival_api, say):
    rival, duty = subscribe(rival_api), create_team(game=game, name="Duty")
    change_team(player=player_api.player, team=duty)
    player_api.locate(HERE), rival_api.locate(HERE)
    send_message(game=game, text="Flank them", team_ids=[duty.pk], urgent=True)
    make_artifact(game, team_ids=[str(duty.pk)])
    say("Lunch")
    assert (sorted(phone.bodies()), rival.bodies()) == (sorted(["Flank them", "Lunch", game.name]), ["Lunch"])
