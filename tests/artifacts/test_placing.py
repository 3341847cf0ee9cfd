import pytest
from django.db import IntegrityError

from artifacts.actions import placing
from artifacts.models import Artifact
from tests.support.api import ok, place_of, refusal
from tests.support.artifact_states import STATES, artifact_in
from tests.support.clock import after, iso
from tests.support.factories import HERE, history, make_artifact, north, pick_up
from world.geo.geometry import Place, distance

pytestmark = pytest.mark.usefixtures("clock")

MOVED = Place(50.2, 30.5)
MOVE = {"originalLatitude": MOVED.latitude, "originalLongitude": MOVED.longitude}


@pytest.fixture
def bring_to(gm_api, player_api, clock):
    return lambda state: artifact_in(state, gm_api, player_api, clock)


def test_defaults(gm_api):
    response = gm_api.try_spawn()
    expected = {
        "respawnEnabled": False,
        "respawnDelayMinutes": 30,
        "respawnRadiusMeters": 50,
        "pickupCount": 0,
    }
    assert response.status_code == 201
    assert response.json().items() >= expected.items()
    assert place_of(response.json()) == HERE


@pytest.mark.parametrize(("delay", "radius"), [(1, 0), (1440, 500)])
def test_the_limits_themselves_are_allowed(gm_api, delay, radius):
    artifact = gm_api.spawn(respawnDelayMinutes=delay, respawnRadiusMeters=radius)
    assert (artifact["respawnDelayMinutes"], artifact["respawnRadiusMeters"]) == (delay, radius)


@pytest.mark.parametrize(
    "values",
    [
        {"respawn_delay_minutes": 0},
        {"respawn_delay_minutes": 1441},
        {"respawn_radius_meters": -1},
        {"respawn_radius_meters": 501},
        {"original_latitude": 91},
        {"state": "respawning", "due_at": None},
    ],
    ids=str,
)
def test_the_database_refuses_what_is_out_of_range(game, values):
    make_artifact(game)
    with pytest.raises(IntegrityError):
        Artifact.objects.update(**values)


@pytest.mark.parametrize("state", STATES)
def test_a_deleted_artifact_never_returns(state, bring_to, clock, game, gm_api, player_api):
    artifact = bring_to(state)
    bag, past = player_api.bag(), history(game)
    assert gm_api.delete(f"artifacts/{artifact['id']}").status_code == 204
    assert player_api.me()["markers"] == []
    clock.tick(hours=2)
    assert (player_api.me()["markers"], player_api.bag()) == ([], bag)
    assert history(game) == [*past, "artifact.deleted"]
    assert gm_api.delete(f"artifacts/{artifact['id']}").status_code == 404


def test_deleting_ends_a_hold(bring_to, clock, gm_api, player_api):
    artifact = bring_to("extracting")
    ok(gm_api.delete(f"artifacts/{artifact['id']}"))
    clock.shift(seconds=30)
    assert refusal(player_api.complete(artifact)) == "NOT_AVAILABLE"
    assert player_api.bag() == {}


@pytest.mark.parametrize("state", STATES)
def test_a_gm_can_revive_any_artifact(state, bring_to, clock, gm_api, player_api):
    artifact = bring_to(state)
    revived = ok(gm_api.post(f"artifacts/{artifact['id']}/respawn"))
    clock.tick(seconds=1)
    assert gm_api.state(artifact) == ("extracting" if state == "extracting" else "hidden")
    assert (revived["markerId"] == artifact["markerId"]) == (state in ("hidden", "extracting"))
    assert player_api.pick_up(revived, clock)["name"] == "Moonlight"


@pytest.mark.parametrize("state", STATES)
def test_an_edit_keeps_the_state_and_the_deadline(state, bring_to, gm_api):
    before = gm_api.reread(bring_to(state))
    assert gm_api.edit(before, respawnDelayMinutes=5) == before | {"respawnDelayMinutes": 5}


def test_an_edit_from_a_copy_older_than_a_pickup_keeps_the_pickup(no_hold, game, player):
    stale = make_artifact(game, respawn_enabled=True)
    pick_up(player, stale)
    edited = placing.edit_artifact(artifact=stale, respawn_delay_minutes=5)
    assert (edited.state, edited.pickup_count, edited.next_respawn_at) == ("respawning", 1, after(minutes=30))


@pytest.mark.parametrize("state", ["hidden", "extracting"])
def test_a_move_is_a_new_appearance(state, bring_to, gm_api, player_api):
    artifact = bring_to(state)
    moved = gm_api.edit(artifact, **MOVE)
    assert (moved["state"], place_of(moved)) == ("hidden", MOVED)
    assert refusal(player_api.start(artifact, MOVED)) == "NOT_AVAILABLE"
    assert distance(place_of(player_api.locate(north(-900))["markers"][0]), MOVED) < 50


@pytest.mark.parametrize(
    ("edit", "origin", "radius"), [(MOVE, MOVED, 50), ({"respawnRadiusMeters": 0}, HERE, 0)]
)
def test_a_waiting_artifact_returns_within_its_edited_circle(bring_to, clock, gm_api, edit, origin, radius):
    artifact = gm_api.edit(bring_to("respawning"), **edit)
    clock.tick(minutes=30)
    assert gm_api.state(artifact) == "hidden"
    assert distance(place_of(gm_api.reread(artifact)), origin) <= radius


def test_turning_respawn_off_ends_the_wait(bring_to, clock, gm_api):
    artifact = gm_api.edit(bring_to("respawning"), respawnEnabled=False)
    clock.tick(hours=1)
    assert gm_api.state(artifact) == "extracted"


def test_a_later_end_brings_an_expired_artifact_back(bring_to, gm_api):
    assert gm_api.edit(bring_to("expired"), expiresAt=iso(after(days=1)))["state"] == "hidden"
