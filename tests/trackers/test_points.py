from tests.hazards.life_rig import is_alive, place, state_of
from tests.support.api import ok
from tests.support.areas import box
from tests.support.factories import north
from tests.trackers.conftest import seen
from trackers.models import Tracker
from trackers.tasks import judge_quiet_apps
from world.tracking import crossings, positions


def empty_buffer(app, oldest, *meters):
    """A point every 10 s, each in a request of its own, and each twice."""
    for number, one in enumerate(meters):
        for _twice in range(2):
            app.send(one, age=oldest - 10 * number)


def walk(app, clock, *meters):
    for one in meters:
        clock.shift(seconds=10)
        app.send(one)
        crossings.follow_fixes()


def test_fresh_points_raise_a_no_go_alert_and_place_a_call_for_help(app, clock, gm_api, player_api):
    ok(gm_api.post("areas", kind="no-go", name="Quarry", geometry=box(-50, 100, 50, 200)))
    walk(app, clock, 150, 150, 150)
    ok(player_api.post("sos"))
    alerts = ok(gm_api.get("alerts"))["items"]
    assert len(alerts) == 2
    assert all(str(north(150).latitude) in str(alert) for alert in alerts)


def test_only_a_visible_anomaly_doses_a_locked_phone(app, clock, gm_api, player_api):
    place(gm_api, "anomaly", dosePerMinute=60)
    place(gm_api, "anomaly", dosePerMinute=120, visible=False)
    walk(app, clock, 120, 120, 120)
    assert state_of(player_api)["dose"] == 20


def test_an_older_point_moves_nobody_back(app, clock, player, player_api):
    clock.shift(seconds=100)
    app.send(10, age=5)
    app.send(0, age=15)
    app.send(0, age=60)
    assert seen(player) == north(10)
    clock.shift(seconds=20)
    player_api.locate(north(25))
    app.send(15, age=10)
    assert seen(player) == north(25)


def test_a_buffer_doses_each_moment_once_and_leaves_one_event(app, clock, game, gm_api, player, player_api):
    place(gm_api, "anomaly", dosePerMinute=30)
    walk(app, clock, 120)
    clock.shift(seconds=120)
    empty_buffer(app, 110, *[120] * 8)
    # The newest point waits for the next.
    assert state_of(player_api)["dose"] == 35
    empty_buffer(app, 30, *[120] * 4)
    crossings.follow_fixes()
    assert state_of(player_api)["dose"] == 60
    walk(app, clock, 120)
    assert state_of(player_api)["dose"] == 65
    assert game.events.filter(kind="trail.judged").count() == 1
    assert len(Tracker.objects.get().tail) == 1


def test_walking_through_a_base_is_no_wait_but_staying_is(app, clock, gm_api, player_api):
    place(gm_api, "base", waitSeconds=60)
    ok(player_api.post("life/die"))
    clock.shift(seconds=600)
    empty_buffer(app, 590, 80, 110, 130, 160, 190, 220)
    clock.tick(seconds=5)
    judge_quiet_apps()
    assert not is_alive(player_api)
    empty_buffer(app, 300, *[120] * 8, 150, 180)
    app.send(200)
    assert is_alive(player_api)


def test_what_waits_is_judged_once_the_app_is_quiet(app, clock, gm_api, player_api):
    place(gm_api, "base", waitSeconds=20)
    ok(player_api.post("life/die"))
    clock.shift(seconds=600)
    empty_buffer(app, 300, *[120] * 2)
    judge_quiet_apps()
    assert not is_alive(player_api)
    clock.shift(seconds=5)
    judge_quiet_apps()
    assert is_alive(player_api)
    assert Tracker.objects.values_list("waiting", "judge_at").get() == ([], None)


def test_a_buffer_counts_in_a_pause_and_shortly_after_the_end(app, clock, gm_api, player, player_api):
    place(gm_api, "anomaly", dosePerMinute=60)
    clock.shift(seconds=100)
    ok(gm_api.post("game/pause"))
    empty_buffer(app, 90, 120, 120)
    ok(gm_api.post("game/resume"))
    ok(gm_api.post("game/end"))
    clock.shift(seconds=20)
    empty_buffer(app, 40, *[120] * 5)
    assert (state_of(player_api)["dose"], seen(player)) == (20, None)


def test_points_still_move_a_player_after_the_clock_is_put_back(app, clock, player, player_api):
    walk(app, clock, 0, 10)
    player_api.locate(north(15))
    positions.save_batch()
    clock.shift(hours=-1)
    walk(app, clock, 20, 30)
    assert positions.last_sightings([player.pk])[player.pk].fix.place == north(30)
    assert seen(player) == north(30)
