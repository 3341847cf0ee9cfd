from datetime import UTC, datetime, timedelta

import pytest

from artifacts.models import Artifact
from tests.support.admin import Admin, errors, page_of
from tests.support.factories import HERE, make_artifact, make_type, pick_up
from world.games.actions.games import update_game

ADD = "/admin/artifacts/artifact/add/"


@pytest.fixture
def admin(game, clock):
    return Admin(game)


@pytest.fixture
def typed(game):
    return {"type": make_type(game).pk, "latitude": "50.123", "longitude": "30.456"}


def test_the_defaults(admin, typed):
    admin.save(ADD, **typed)
    artifact = Artifact.objects.get()
    assert (artifact.state, artifact.origin, artifact.respawn_enabled) == ("hidden", (50.123, 30.456), False)
    assert (artifact.respawn_delay_minutes, artifact.respawn_radius_meters) == (30, 50)
    assert (artifact.timing, artifact.expires_at) == ("event", None)


@pytest.mark.parametrize(
    ("latitude", "longitude"),
    [("50,123", "30,456"), ("50.123, 30.456", ""), ("", "50,123; 30,456"), ("50.123 30.456", "11")],
)
def test_coordinates_as_people_paste_them(admin, typed, latitude, longitude):
    admin.save(ADD, **typed | {"latitude": latitude, "longitude": longitude})
    assert Artifact.objects.get().origin == (50.123, 30.456)


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"preset": "fast"}, (5, 20)),
        ({"preset": "slow"}, (120, 100)),
        ({"preset": "fast", "respawn_delay_minutes": "7"}, (7, 20)),
        ({"respawn_delay_minutes": "45"}, (45, 50)),
        ({"preset": "custom", "respawn_radius_meters": "0"}, (30, 0)),
    ],
)
def test_presets_without_javascript(admin, typed, chosen, expected):
    admin.save(ADD, **typed, respawn_enabled="on", **chosen)
    artifact = Artifact.objects.get()
    assert (artifact.respawn_delay_minutes, artifact.respawn_radius_meters) == expected


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("respawn_delay_minutes", "0"),
        ("respawn_delay_minutes", "1441"),
        ("respawn_radius_meters", "-1"),
        ("respawn_radius_meters", "501"),
        ("latitude", "91"),
        ("latitude", "NaN"),
        ("longitude", ""),
        ("duration_hours", "0"),
        ("duration_hours", ""),
        ("type", ""),
    ],
)
def test_a_bad_value_is_an_error_on_its_field(admin, typed, field, value):
    sent = typed | {field: value, "timing": "duration", "respawn_enabled": "on"}
    assert set(errors(admin.submit(ADD, **sent))) == {field}
    assert not Artifact.objects.exists()


def test_another_games_type_is_refused(admin, typed, other_game):
    assert set(errors(admin.submit(ADD, **typed | {"type": make_type(other_game).pk}))) == {"type"}


def test_exact_times_are_in_the_games_zone(admin, game, typed):
    update_game(game=game, time_zone="Europe/Berlin")
    admin.save(ADD, **typed, timing="exact", starts_at="2099-07-01T10:00", expires_at="2099-07-01T12:00")
    artifact = Artifact.objects.get()
    assert (artifact.state, artifact.starts_at) == ("scheduled", datetime(2099, 7, 1, 8, tzinfo=UTC))


@pytest.mark.parametrize(
    ("start", "end", "field"),
    [("2031-03-30T02:30", "", "starts_at"), ("2099-07-01T10:00", "2099-07-01T09:00", "expires_at")],
)
def test_impossible_times(admin, game, typed, start, end, field):
    update_game(game=game, time_zone="Europe/Berlin")
    assert set(errors(admin.submit(ADD, **typed, timing="exact", starts_at=start, expires_at=end))) == {field}
    assert not Artifact.objects.exists()


def test_a_form_opened_before_a_pickup_does_not_undo_it(admin, game, player, clock):
    artifact = make_artifact(game, respawn_enabled=True)
    opened = admin.open_form(page_of(artifact))
    pick_up(player, artifact, clock)
    taken = Artifact.objects.get()
    admin.save(page_of(artifact), opened, respawn_delay_minutes="10")
    saved = Artifact.objects.get()
    assert (saved.state, saved.pickup_count, saved.respawn_delay_minutes) == ("respawning", 1, 10)
    assert (saved.spawned_at, saved.place) == (taken.spawned_at, taken.place)


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(
    "times",
    [{}, {"duration": timedelta(minutes=100)}, {"expires_at": datetime(2099, 1, 1, 0, 0, 42, tzinfo=UTC)}],
)
def test_saving_an_untouched_form_changes_nothing(game, clock, language, times):
    artifact = make_artifact(game, HERE, **times)
    before = Artifact.objects.values().get()
    clock.shift(minutes=5)
    Admin(game, headers={"Accept-Language": language}).save(page_of(artifact))
    assert Artifact.objects.values().get() == before
