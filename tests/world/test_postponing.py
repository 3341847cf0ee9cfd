"""A clone, an import and a postponement all move every calendar time by the wall clock."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from artifacts.actions.emissions import plan_emission
from artifacts.models import Artifact, Emission
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import GmApi, ok
from tests.support.factories import history, make_artifact, make_game, make_quest
from tests.support.npcs import reread
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.games.actions.games import end_game, update_game
from world.games.actions.postponing import postpone_game
from world.messages.actions.timed_messages import plan_message
from world.messages.models import TimedMessage
from world.models import Phase
from world.phases.actions.phases import create_phase

pytestmark = pytest.mark.usefixtures("clock")

PLAN = {
    "start": "Sat 10:00",
    "end": "Sun 14:00",
    "phase": "Sun 06:00",
    "message": "Sun 08:00",
    "emission": "Sun 09:00",
    "quest": "Sun 12:00",
    "exact": "Sun 07:00",
    "whole event": "Sun 14:00",
}


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Europe/Berlin"))


@pytest.fixture
def june(game):
    start, end = berlin("2027-06-05 10:00"), berlin("2027-06-06 14:00")
    game = update_game(game=game, time_zone="Europe/Berlin", starts_at=start, ends_at=end)
    create_phase(game=game, name="Dawn", starts_at=berlin("2027-06-06 06:00"))
    plan_message(game=game, text="Breakfast", at=berlin("2027-06-06 08:00"))
    plan_emission(game=game, at=berlin("2027-06-06 09:00"))
    make_quest(game, closes_at=berlin("2027-06-06 12:00"))
    make_artifact(game, name="exact", starts_at=start, expires_at=berlin("2027-06-06 07:00"))
    make_artifact(game, name="plain")
    return reread(game)


def plan_of(game, form="%a %H:%M"):
    game = reread(game)
    times = {
        "start": game.starts_at,
        "end": game.ends_at,
        "phase": Phase.objects.get(game=game).starts_at,
        "message": TimedMessage.objects.get(game=game, text="Breakfast").at,
        "emission": Emission.objects.get(game=game).at,
        "quest": game.quests.get().closes_at,
        "exact": Artifact.objects.get(game=game, name="exact").expires_at,
        "whole event": Artifact.objects.get(game=game, name="plain").expires_at,
    }
    return {name: moment.astimezone(game.zone).strftime(form) for name, moment in times.items()}


def states(game):
    models = (Phase, TimedMessage, Emission, game.quests.model, Artifact)
    return [sorted(model.objects.filter(game=game).values_list("state", flat=True)) for model in models]


def load(source, game, start="", dry_run=False):
    file = File("game.zip", formats.export(source, "game.zip"))
    return formats.import_files(game, [file], Choices(start=start), by="gm", dry_run=dry_run)


def by_route(game, day):
    ok(GmApi(game).post("game/postpone", startsAt=berlin(f"{day} 10:00").isoformat()))
    return game


def by_form(game, day):
    Admin(game).save(page_of(game), starts_at=f"{day}T10:00")
    return game


def by_clone(game, day):
    return clone_game(source=game, name="Next", slug="next", starts_at=berlin(f"{day} 10:00"))


def by_file(game, day):
    load(game, copy := make_game("next"), day)
    return copy


@pytest.mark.parametrize("way", [by_route, by_form, by_clone, by_file])
@pytest.mark.parametrize("day", ["2027-10-30", "2027-03-27"])
def test_sunday_keeps_its_times_when_the_clocks_change(june, way, day):
    moved = way(june, day)
    assert plan_of(moved) == PLAN
    assert set(plan_of(moved, "%Y-%m").values()) == {day[:7]}
    call_command("audit", "--game", moved.slug)


def test_nothing_happens_on_the_old_date_and_all_on_the_new(june, clock):
    before = states(june)
    by_route(june, "2027-06-12"), by_route(june, "2027-06-12")
    clock.move_to(berlin("2027-06-12 09:00")), clock.tick()
    assert states(june) == before
    assert history(june, "game.postponed") == ["game.postponed"]
    clock.move_to(berlin("2027-06-13 13:00")), clock.tick(), clock.tick(minutes=1)
    assert states(june) == [["running"], ["sent"], ["over"], ["closed"], ["expired", "hidden"]]


def test_an_event_that_had_begun_begins_anew(june, clock):
    before = states(june)
    teaser = plan_message(game=june, text="Pack your bags", at=berlin("2027-06-04 10:00"))
    clock.move_to(berlin("2027-06-06 13:00")), clock.tick(), clock.tick(minutes=1)
    by_route(june, "2027-06-12")
    assert reread(teaser).state == "sent"
    teaser.delete()
    assert states(june) == before
    clock.move_to(berlin("2027-06-13 13:00")), clock.tick()
    assert states(june)[:2] == [["running"], ["sent"]]
    call_command("audit", "--game", june.slug)


def test_a_late_start_repeats_nothing_and_calls_off_a_warning(june, clock):
    clock.move_to(berlin("2027-06-06 08:59:30")), clock.tick()
    assert states(june)[:3] == [["running"], ["sent"], ["warning"]]
    postpone_game(game=june, starts_at=berlin("2027-06-05 14:00"))
    assert states(june)[:3] == [["running"], ["sent"], ["planned"]]


def test_what_is_brought_forward_into_the_past_sets_nothing_off(june, clock):
    clock.move_to(berlin("2027-05-30 10:00"))
    by_route(june, "2027-05-29")
    assert states(june)[1:3] == [["missed"], ["over"]]
    assert not history(june, "emission.warned")


def test_refusals_change_nothing(june):
    gm, before = GmApi(june), plan_of(june, "%c")
    for body in ({}, {"startsAt": None}, {"startsAt": "2027-06-12T10:00"}, {"startsAt": "2020-01-01T10:00Z"}):
        assert gm.post("game/postpone", **body).status_code == 422
    end_game(game=june)
    assert gm.post("game/postpone", startsAt="2027-06-12T10:00Z").status_code == 409
    assert "Reopen" in errors(Admin(june).submit(page_of(june), starts_at="2027-06-12T10:00"))["move_times"]
    assert plan_of(june, "%c") == before


def test_the_form_keeps_a_typed_end_and_moves_nothing_unticked(june):
    admin = Admin(june)
    admin.save(page_of(june), starts_at="2027-06-05T11:00", ends_at="2027-06-06T18:00")
    assert [plan_of(june)[name] for name in ("end", "phase")] == ["Sun 18:00", "Sun 07:00"]
    admin.save(page_of(june), starts_at="2027-06-05T08:00", move_times=None)
    assert [plan_of(june)[name] for name in ("start", "end", "phase")] == [
        "Sat 08:00",
        "Sun 18:00",
        "Sun 07:00",
    ]


def test_a_corrected_time_zone_keeps_what_the_clocks_show(june):
    Admin(june).save(page_of(june), time_zone="Europe/Kyiv")
    assert plan_of(june) == PLAN


def test_a_game_with_nothing_to_move_is_not_asked(game):
    assert "move_times" not in Admin(game).text(page_of(game))


def test_the_skipped_hour_swallows_no_phase(june):
    times = {"starts_at": berlin("2027-06-06 02:30"), "ends_at": berlin("2027-06-06 03:15")}
    phase = create_phase(game=june, name="Short", **times)
    by_route(june, "2028-03-25")
    assert (reread(phase).starts_at, reread(phase).ends_at) == (
        berlin("2028-03-26 03:30"),
        berlin("2028-03-26 04:15"),
    )


@pytest.mark.parametrize("way", [by_route, by_clone, by_file])
def test_with_no_start_the_first_plan_begins_the_event(game, way):
    game = update_game(game=game, time_zone="Europe/Berlin")
    create_phase(game=game, name="Day", starts_at=berlin("2025-08-02 10:00"))
    assert Phase.objects.get(game=way(game, "2027-10-30")).starts_at == berlin("2027-10-30 10:00")


def test_with_only_an_end_that_comes_on_the_first_day(game):
    game = update_game(game=game, time_zone="Europe/Berlin", ends_at=berlin("2025-08-02 18:00"))
    make_artifact(game, expires_at=berlin("2025-08-02 20:00"))
    assert by_clone(game, "2027-10-30").ends_at == berlin("2027-10-30 18:00")


@pytest.mark.parametrize(
    ("start", "why"), [("2028-03-26 02:30", "no such time"), ("2027-10-31 02:30", "twice")]
)
def test_a_start_must_happen_exactly_once(june, other_game, start, why):
    with pytest.raises(ValidationError, match=why):
        load(june, other_game, start)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "Europe/Kyiv"])
def test_an_import_keeps_what_was_typed_for_the_new_game(june, zone):
    start = datetime(2027, 10, 30, 10, tzinfo=ZoneInfo(zone))
    end = start + timedelta(days=1, hours=8)
    new = make_game("new", time_zone=zone, starts_at=start, ends_at=end, emergency_phone="+49 170 1")
    assert "2027-10-31 18:00" in str(load(june, new, dry_run=True).entries)
    load(june, new)
    assert plan_of(new) == PLAN | {"end": "Sun 18:00", "whole event": "Sun 18:00"}
    assert (reread(new).starts_at, reread(new).emergency_phone) == (start, "+49 170 1")


def test_the_spawn_form_offers_the_whole_event_first(game):
    page, admin = f"{list_of(Artifact)}add/", Admin(game)
    assert admin.open_form(page)["timing"] == "event"
    assert admin.text(page).index("The whole event") < admin.text(page).index("For a duration")
