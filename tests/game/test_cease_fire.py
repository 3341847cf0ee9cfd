"""A pause silences the story, and a cease-fire stays until the all-clear."""

import pytest

from artifacts.models import Emission
from tests.support.api import invalid_fields, ok, refusal
from tests.support.clock import after, iso
from world.engine import health
from world.phases.audit import phases_keep_their_times


@pytest.fixture
def story(clock, gm_api):
    """Everything falls due at minute 10."""
    soon = iso(after(minutes=10))
    made = {
        "message": gm_api.post("timed-messages", text="ATTACK", at=soon, urgent=True),
        "night": gm_api.post(
            "phases", name="Night", startsAt=soon, endsAt=iso(after(hours=5)), message="Dusk"
        ),
        "day": gm_api.post("phases", name="Day", startsAt=iso(clock.now), endsAt=soon),
        "emission": gm_api.post("emissions", at=iso(after(minutes=11)), warningSeconds=60),
    }
    return {name: ok(answer)["id"] for name, answer in made.items()}


def texts(player_api):
    return {one["text"] for one in player_api.me()["messages"]}


def phases(gm_api):
    return {one["name"]: one["state"] for one in ok(gm_api.get("phases"))["items"]}


def held_up(gm_api):
    return {one["heldUp"]["id"] for one in ok(gm_api.get("timeline"))["items"] if one["heldUp"]}


@pytest.mark.parametrize(("stop", "go"), [("pause", "resume"), ("emergency", "all-clear")])
@pytest.mark.parametrize("minutes_before", [0, 12], ids=["on time", "a late tick"])
def test_the_story_waits_and_then_happens(clock, game, gm_api, player_api, story, stop, go, minutes_before):
    clock.shift(minutes=minutes_before)
    ok(gm_api.post(f"game/{stop}"))
    clock.tick(minutes=30)
    ok(player_api.post("sos"))
    assert not texts(player_api) & {"ATTACK", "Dusk"}
    assert phases(gm_api) == {"Day": "running", "Night": "waiting"}
    assert player_api.me()["game"]["emissionAt"] is None
    assert held_up(gm_api) == set(story.values())
    game.refresh_from_db()
    assert not health.most_overdue(game)

    ok(gm_api.post(f"game/{go}", text="Carry on"))
    assert texts(player_api) >= {"ATTACK", "Dusk", "Carry on"}
    assert phases(gm_api) == {"Day": "ended", "Night": "running"}
    assert (Emission.objects.get().strikes_at - clock.now).total_seconds() == 60
    assert not held_up(gm_api)


def test_each_can_be_skipped_and_done_later(clock, game, gm_api, player_api, story):
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=30)
    ok(gm_api.post("game/resume", skip=list(story.values())))
    clock.tick(hours=1)
    assert not texts(player_api)
    assert phases(gm_api) == {"Day": "running", "Night": "ended"}
    assert not game.events.filter(kind__in=["emission.warned", "emission.struck"]).exists()
    assert not list(phases_keep_their_times(game))
    ok(gm_api.post(f"timed-messages/{story['message']}/send"))
    ok(gm_api.post(f"phases/{story['night']}/start"))
    assert texts(player_api) == {"ATTACK", "Dusk"}


def test_what_is_not_due_cannot_be_skipped(clock, gm_api, player_api, story):
    ok(gm_api.post("game/pause"))
    ok(gm_api.post("game/resume", skip=list(story.values())))
    clock.tick(minutes=10)
    assert texts(player_api) == {"ATTACK", "Dusk"}


def test_a_phase_that_the_pause_covered_whole_does_not_run_on(clock, gm_api, story):
    ok(gm_api.post("game/pause"))
    clock.tick(hours=6)
    ok(gm_api.post("game/resume"))
    assert set(phases(gm_api).values()) == {"ended"}


def test_a_running_warning_never_strikes_in_a_pause(clock, game, gm_api):
    emission = ok(gm_api.post("emissions", warningSeconds=10))
    ok(gm_api.post("game/pause"))
    gm_api.fast_forward(60)
    assert Emission.objects.get().state == "warning"
    ok(gm_api.post("game/resume", skip=list(held_up(gm_api) & {emission["id"]})))
    assert not game.events.filter(kind="emission.struck").exists()


@pytest.mark.parametrize("when", ["before the start", "running", "paused", "ended"])
def test_a_cease_fire_stays_until_the_all_clear(clock, gm_api, player_api, rival_api, when):
    if when == "before the start":
        gm_api.configure(startsAt=iso(after(days=1)))
    elif when != "running":
        ok(gm_api.post({"paused": "game/pause", "ended": "game/end"}[when]))
    for _ in range(2):
        ok(gm_api.post("game/emergency", text="Ambulance"))
    assert refusal(gm_api.post("game/resume")) == "CEASE_FIRE"
    snapshot = player_api.me()
    assert snapshot["game"]["emergency"] == {"text": "Ambulance", "at": iso(clock.now)}
    assert snapshot["game"]["paused"]
    (message,) = snapshot["messages"]
    assert (message["ceaseFire"], message["sentAt"]) == (True, iso(clock.now))
    ok(player_api.post(f"messages/{message['id']}/read"))
    assert [one["name"] for one in ok(gm_api.get(f"messages/{message['id']}"))["unread"]] == ["Fang"]
    ok(gm_api.post("game/all-clear"))
    game = player_api.me()["game"]
    assert (game["emergency"], game["paused"], game["ended"]) == (None, False, when == "ended")


def test_no_story_is_started_by_hand_in_a_cease_fire(gm_api, story):
    ok(gm_api.post("game/emergency"))
    for route in (
        "timed-messages/{message}/send",
        "phases/{night}/start",
        "phases/{day}/end",
        "emissions/{emission}/start",
        "emissions",
    ):
        assert refusal(gm_api.post(route.format(**story))) == "CEASE_FIRE"


def test_a_delayed_all_clear_ends_neither_a_later_cease_fire_nor_a_pause(clock, gm_api):
    first = ok(gm_api.post("game/emergency", text="Ankle"))["emergency"]
    clock.shift(seconds=5)
    second = ok(gm_api.post("game/emergency", text="Fire"))["emergency"]
    assert refusal(gm_api.post("game/all-clear", at=first["at"])) == "CEASE_FIRE"
    ok(gm_api.post("game/all-clear", at=second["at"]))
    ok(gm_api.post("game/pause"))
    assert ok(gm_api.post("game/all-clear"))["paused"]


def test_too_many_words_change_nothing(gm_api):
    assert invalid_fields(gm_api.post("game/emergency", text="x" * 501)) == {"text"}
    assert not ok(gm_api.get("game"))["paused"]
