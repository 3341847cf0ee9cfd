from datetime import timedelta

import pytest

from game.audit import audit
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import GmApi, invalid_fields, ok
from tests.support.clock import START, after, iso
from tests.support.factories import history, make_game, make_quest
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.messages.models import Message, TimedMessage
from world.models import Phase

pytestmark = pytest.mark.usefixtures("clock")


def at(minutes):
    return iso(after(minutes=minutes))


def states(gm_api, route="phases"):
    return [one["state"] for one in ok(gm_api.get(route))["items"]]


def texts(player_api):
    return [message["text"] for message in player_api.me()["messages"]]


@pytest.fixture
def night(gm_api):
    return ok(gm_api.post("phases", name="Night", startsAt=at(10), endsAt=at(20), message="Dusk"))["id"]


@pytest.fixture
def lunch(gm_api):
    return ok(gm_api.post("timed-messages", text="Lunch", at=at(15)))["id"]


def test_a_phase_follows_the_calendar(clock, game, gm_api, player_api, night):
    for minutes, state in ((9, "waiting"), (1, "running"), (9, "running"), (1, "ended")):
        clock.tick(minutes=minutes)
        assert states(gm_api) == [state]
        assert audit(game.pk) == []
    assert texts(player_api) == ["Dusk"]


def test_downtime_loses_nothing_and_repeats_nothing(clock, game, gm_api, player_api, night, lunch):
    clock.tick(hours=1)
    clock.tick(hours=1)
    assert history(game, "phase.") == ["phase.created", "phase.started", "phase.ended"]
    [shown] = ok(gm_api.get("phases"))["items"]
    assert (shown["startedAt"], shown["endedAt"]) == (at(10), at(20))
    assert sorted(texts(player_api)) == ["Dusk", "Lunch"]
    assert audit(game.pk) == []


def test_a_late_tick_changes_no_outcome(clock, game, gm_api, player_api, no_hold, night):
    early, late = gm_api.spawn(phaseId=night), gm_api.spawn(phaseId=night)
    quest = make_quest(game, phase=Phase.objects.get())
    clock.shift(minutes=10)
    ok(player_api.post(f"quests/{quest.pk}/accept"))
    early, late = gm_api.reread(early), gm_api.reread(late)
    ok(player_api.start(early))
    ok(player_api.complete(early))
    clock.shift(minutes=10)
    assert player_api.start(late).status_code in (404, 409)
    assert len(player_api.bag()) == 1


def test_double_taps_are_harmless(game, gm_api, player_api, night):
    for step in ("start", "start", "end", "end"):
        ok(gm_api.post(f"phases/{night}/{step}"))
    assert history(game, "phase.") == ["phase.created", "phase.started", "phase.ended"]
    assert texts(player_api) == ["Dusk"]


def test_one_started_early_keeps_its_end(clock, gm_api, player_api, night):
    ok(gm_api.post(f"phases/{night}/start"))
    clock.tick(minutes=10)
    assert texts(player_api) == ["Dusk"]
    clock.tick(minutes=10)
    assert states(gm_api) == ["ended"]


def test_one_started_again_after_its_end_runs_on(clock, game, gm_api, night):
    clock.tick(minutes=21)
    ok(gm_api.post(f"phases/{night}/start"))
    clock.tick(hours=1)
    assert states(gm_api) == ["running"]
    assert audit(game.pk) == []


def test_one_called_off_starts_only_if_planned_again(clock, game, gm_api, player_api, night):
    ok(gm_api.post(f"phases/{night}/end"))
    clock.tick(minutes=11)
    assert (states(gm_api), texts(player_api)) == (["ended"], [])
    assert ok(gm_api.patch(f"phases/{night}", startsAt=at(12)))["state"] == "waiting"
    clock.tick(minutes=1)
    assert invalid_fields(gm_api.patch(f"phases/{night}", startsAt=at(15))) == {"startsAt"}
    clock.tick(minutes=10)
    assert audit(game.pk) == []


def test_a_pause_and_fast_forward_move_nothing(clock, gm_api, player_api, night, lunch):
    gm_api.fast_forward(3600)
    assert states(gm_api, "timeline") == ["waiting", "waiting"]
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=15)
    assert states(gm_api, "timeline") == ["waiting", "waiting"]
    ok(gm_api.post("game/resume"))
    assert states(gm_api, "timeline") == ["running", "ended"]
    clock.tick(minutes=5)
    assert states(gm_api) == ["ended"]


def test_after_the_end_all_waits_for_a_reopening(clock, gm_api, night, lunch):
    ok(gm_api.post("game/end"))
    clock.tick(minutes=15)
    assert [(one["state"], one["startRoute"]) for one in ok(gm_api.get("timeline"))["items"]] == [
        ("waiting", None)
    ] * 2
    for route in (f"phases/{night}/start", f"phases/{night}/end", f"timed-messages/{lunch}/send"):
        assert "game is over" in gm_api.post(route).json()["error"]["message"]
    ok(gm_api.post("game/reopen"))
    assert states(gm_api, "timeline") == ["running", "ended"]


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("phases", {"name": " "}, "name"),
        ("phases", {"name": "A", "startsAt": at(5), "endsAt": at(5)}, "endsAt"),
        ("phases", {"name": "A", "endsAt": at(-1)}, "endsAt"),
        ("phases", {"name": "A", "message": "x" * 501}, "message"),
        ("timed-messages", {"text": "A", "at": at(-1)}, "at"),
        ("timed-messages", {"text": "", "at": at(1)}, "text"),
        ("timed-messages", {"text": "A", "at": at(1), "teamIds": ["0" * 32]}, "teamIds"),
    ],
)
def test_bad_input_changes_nothing(gm_api, route, body, field):
    assert invalid_fields(gm_api.post(route, **body)) == {field}
    assert states(gm_api, "timeline") == []


def test_a_phase_in_use_stays(game, gm_api, night):
    artifact = gm_api.spawn(phaseId=night)
    assert "in use (artifacts: 1)" in gm_api.delete(f"phases/{night}").json()["error"]["message"]
    page = Admin(game).text(f"{list_of(Phase)}{night}/delete/")
    assert "Moonlight" in page and 'name="post"' not in page
    gm_api.edit(artifact, phaseId=None)
    ok(gm_api.delete(f"phases/{night}"))


def test_a_timed_message_reaches_its_team_once(clock, gm_api, player, player_api, rival_api):
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    ok(gm_api.patch(f"players/{player.pk}", teamId=team))
    planned = ok(gm_api.post("timed-messages", text="Go", at=at(5), urgent=True, teamIds=[team]))
    route = f"timed-messages/{planned['id']}"
    ok(gm_api.post(f"{route}/send"))
    ok(gm_api.post(f"{route}/send"))
    assert gm_api.patch(route, at=at(6)).status_code == 422
    clock.tick(minutes=10)
    assert [(one["text"], one["urgent"]) for one in player_api.me()["messages"]] == [("Go", True)]
    assert texts(rival_api) == []


def test_an_emission_started_now_still_warns(clock, game, gm_api):
    ok(gm_api.post("emissions", at=at(30), warningSeconds=60))
    [plan] = ok(gm_api.get("timeline"))["items"]
    assert ok(gm_api.post(plan["startRoute"]))["state"] == "warning"
    clock.tick(seconds=59)
    assert ok(gm_api.post(plan["startRoute"]))["at"] == at(1)
    assert states(gm_api, "timeline") == ["running"]
    clock.tick(hours=1)
    assert history(game, "emission.struck") == ["emission.struck"]


def cloned(game, start):
    return clone_game(source=game, name="Next", slug="next", starts_at=start)


def imported(game, start):
    copy, content = make_game("next"), formats.export(game, "game.zip")
    formats.import_files(copy, [File("game.zip", content)], Choices(start=start.isoformat()), by="gm")
    return copy


@pytest.mark.parametrize("copy_of", [cloned, imported])
def test_a_copy_starts_anew(clock, game, gm_api, night, lunch, copy_of):
    gm_api.configure(startsAt=iso(START))
    clock.tick(hours=1)
    game.refresh_from_db()
    copy = copy_of(game, START + timedelta(days=1))
    plans = ok(GmApi(copy).get("timeline"))["items"]
    assert [(one["state"], one["startsAt"]) for one in plans] == [
        ("waiting", at(1450)),
        ("waiting", at(1455)),
    ]
    clock.tick(days=1)
    assert Message.objects.filter(game=copy).count() == 2
    assert audit(copy.pk) == []


@pytest.mark.parametrize("copy_of", [cloned, imported])
def test_a_copy_sends_nothing_that_is_past(clock, game, gm_api, night, lunch, copy_of):
    gm_api.configure(startsAt=iso(START))
    clock.tick(hours=1)
    game.refresh_from_db()
    copy = copy_of(game, START)
    clock.tick(seconds=1)
    assert (states(GmApi(copy)), states(GmApi(copy), "timed-messages")) == (["ended"], ["missed"])
    assert not Message.objects.filter(game=copy).exists()
    assert audit(copy.pk) == []


def test_the_audit_finds_a_lost_timer(game, night, lunch):
    Phase.objects.update(due_at=None)
    TimedMessage.objects.update(due_at=None)
    assert len(audit(game.pk)) == 2


def test_the_admin_pages(clock, game, player_api):
    gm = Admin(game)
    gm.save(f"{list_of(Phase)}add/", name="Night", starts_at="2025-06-01T10:10")
    assert set(errors(gm.submit(page_of(Phase.objects.get()), ends_at="2025-06-01T10:05"))) == {"ends_at"}
    add = f"{list_of(TimedMessage)}add/"
    assert "team_ids" not in gm.text(add)
    assert set(errors(gm.submit(add, text="Lunch", at="2025-06-01T09:00"))) == {"at"}
    gm.save(add, text="Lunch", at="2025-06-01T10:05")
    opened = gm.open_form(page_of(Phase.objects.get()))
    clock.tick(minutes=10)
    gm.save(page_of(Phase.objects.get()), opened, name="Dark")
    assert Phase.objects.values_list("name", "state").get() == ("Dark", "running")
    assert 'name="text"' not in gm.text(page_of(TimedMessage.objects.get()))
