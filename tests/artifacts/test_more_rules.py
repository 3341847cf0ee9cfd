from collections import Counter

import pytest

from artifacts.models import Artifact, Emission, Pool
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.support.admin import Admin, list_of, page_of, table_errors
from tests.support.api import invalid_fields, ok, place_of
from tests.support.areas import make_area
from tests.support.clock import after, iso
from tests.support.factories import HERE, make_artifact, make_type, north
from tests.support.feed_rig import FeedRig
from tests.support.npcs import make_point, reread, strike
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.geo.ground import Plane
from world.models import Schedule

pytestmark = pytest.mark.usefixtures("clock", "no_hold")

RANGES = [
    {"start": "10:00", "end": "11:00", "delayMinutes": 10},
    {"start": "11:00", "end": "13:00", "delayMinutes": None},
]


@pytest.fixture
def schedule(gm_api):
    return ok(gm_api.post("schedules", name="Lunch", ranges=RANGES))["id"]


def live(gm_api):
    return [one for one in ok(gm_api.get("artifacts"))["items"] if one["markerId"]]


@pytest.mark.parametrize("limit", [0, 2])
def test_n_respawns_are_n_plus_one_pickups(game, gm_api, player_api, clock, limit):
    artifact = gm_api.spawn(respawnEnabled=True, maxRespawns=limit)
    assert f"({limit + 1} left)" in Admin(game).text(list_of(Artifact))
    for _pickup in range(limit + 1):
        player_api.pick_up(gm_api.reread(artifact))
        clock.tick(minutes=30)
    assert gm_api.state(artifact) == "extracted"


@pytest.mark.parametrize(("taken", "back"), [(0, 10), (55, 180), (100, 180), (200, 230)])
def test_the_range_at_the_pickup_sets_the_delay_and_closed_ones_wait(
    gm_api, player_api, clock, schedule, taken, back
):
    artifact = gm_api.spawn(respawnEnabled=True, scheduleId=schedule)
    clock.shift(minutes=taken)
    player_api.pick_up(artifact)
    assert gm_api.reread(artifact)["nextRespawnAt"] == iso(after(minutes=back))
    clock.tick(minutes=back - taken, seconds=-1)
    assert gm_api.state(artifact) == "respawning"
    clock.tick(seconds=1)
    assert gm_api.state(artifact) == "hidden"


def test_a_scheduled_countdown_stands_still_in_a_pause(gm_api, player_api, clock, schedule):
    artifact = gm_api.spawn(respawnEnabled=True, scheduleId=schedule)
    player_api.pick_up(artifact)
    ok(gm_api.post("game/pause"))
    clock.tick(minutes=40)
    assert gm_api.reread(artifact)["nextRespawnAt"] == iso(after(minutes=10))


def test_an_opening_is_a_calendar_time_that_follows_an_edit(game, gm_api, player_api, clock, schedule):
    point = make_point(game, schedule=Schedule.objects.get())
    clock.shift(minutes=55)
    ok(strike(player_api, point))
    clock.tick(minutes=20), gm_api.fast_forward(7200), gm_api.post("game/pause")
    clock.tick(minutes=30), gm_api.post("game/resume")
    assert reread(point).next_life_at == reread(point).due_at == after(hours=3)
    ok(gm_api.request("PUT", f"schedules/{schedule}", {"name": "Short lunch", "ranges": RANGES[:1]}))
    clock.tick()
    assert reread(point).state == "Alive"


@pytest.mark.parametrize(
    "ranges", [[RANGES[0], RANGES[0] | {"start": "23:00"}], [RANGES[1] | {"end": "11:00"}]]
)
def test_a_schedule_that_overlaps_or_never_opens(gm_api, ranges):
    assert invalid_fields(gm_api.post("schedules", name="Bad", ranges=ranges)) == {"ranges"}


@pytest.mark.slow
def test_zones_by_weight_and_never_on_forbidden_ground(game, gm_api, player_api):
    east, west, lost = (make_area(game, "zone", x, 0, x + 100, 100) for x in (1000, -1100, 5000))
    lake = make_area(game, "no-go", 1050, -10, 6000, 110)
    assert invalid_fields(gm_api.try_spawn(zones={str(lake.pk): 1})) == {"zones"}
    artifact = gm_api.spawn(respawnEnabled=True, zones={str(east.pk): 3, str(west.pk): 1, str(lost.pk): 9})
    player_api.pick_up(artifact)
    xs = [
        Plane(HERE).point(place_of(ok(gm_api.post(f"artifacts/{artifact['id']}/redraw")))).x
        for _ in range(120)
    ]
    assert all(1000 <= x <= 1050.1 or -1100.1 <= x <= -1000 for x in xs)
    assert sum(x > 0 for x in xs) / len(xs) == pytest.approx(0.75, abs=0.1)
    assert [area["kind"] for area in player_api.me()["game"]["map"]["areas"]] == ["no-go"]


@pytest.fixture
def pool(game, gm_api):
    gm_api.configure(inventorySlots=500)
    types = {str(make_type(game, "Flash").pk): 3, str(make_type(game, "Droplet").pk): 1}
    pool = ok(gm_api.post("pools", name="Woods", maxLive=2, types=types))
    for number in range(6):
        gm_api.spawn(north(200 * number), respawnEnabled=True, poolId=pool["id"])
    return f"pools/{pool['id']}"


@pytest.mark.slow
def test_a_pool_keeps_its_cap_moves_about_and_draws_types(pool, gm_api, player_api, clock):
    for _round in range(60):
        taken, _other = live(gm_api)
        player_api.pick_up(taken)
        assert len(live(gm_api)) == 1
        clock.tick(minutes=30)
        assert gm_api.state(taken) == "pooled"
    found = Counter(player_api.bag().values())
    assert found.keys() == {"Flash", "Droplet"} and found["Flash"] > 2 * found["Droplet"]


def test_a_drawn_type_is_not_the_one_that_is_imported_exported_cloned_or_edited(game, pool):
    drawn = Artifact.objects.filter(state="hidden").first()
    Admin(game).save(page_of(drawn), name="Mill")
    assert reread(drawn).type == drawn.type != make_type(game, "Moonlight")
    again = File("a.csv", "lat,lng\n{},{}".format(*drawn.origin).encode())
    assert not formats.import_files(game, [again], Choices("artifacts", "Moonlight"), by="").changes_anything
    assert formats.export(game, "a.csv").count(b"Moonlight") == 6
    clone = clone_game(source=game, name="Next", slug="next", starts_at=None)
    assert Artifact.objects.filter(defined_type=make_type(clone, "Moonlight")).count() == 6


@pytest.mark.parametrize("end", [("DELETE", None), ("PATCH", {"types": {}})])
def test_members_get_their_own_type_back(pool, gm_api, end):
    ok(gm_api.request(end[0], pool, end[1]))
    assert {one["type"] for one in live(gm_api)} == {"Moonlight"}


def test_the_cap_holds_whatever_a_gm_does(pool, gm_api, player_api):
    waiting = Artifact.objects.filter(state="pooled").first().pk
    for step, expected in [
        (lambda: gm_api.post(f"artifacts/{waiting}/respawn"), 2),
        (lambda: gm_api.delete(f"artifacts/{live(gm_api)[0]['id']}"), 2),
        (lambda: gm_api.post("emissions", warningSeconds=0), 2),
        (lambda: gm_api.patch(pool, maxLive=4), 4),
        (lambda: gm_api.patch(pool, maxLive=1), 1),
        (lambda: gm_api.delete(pool), 5),
    ]:
        ok(step())
        assert len(live(gm_api)) == expected


def test_an_emission_warns_and_then_moves_what_is_free_or_waiting(game, gm_api, player, player_api, clock):
    lying, held, waiting = (gm_api.spawn(respawnEnabled=True) for _ in range(3))
    spent, ending = (
        gm_api.spawn(respawnEnabled=True, maxRespawns=0),
        gm_api.spawn(expiresAt=iso(after(minutes=10))),
    )
    player_api.pick_up(waiting), player_api.pick_up(spent)
    rig = FeedRig(game)
    pda = rig.join(player)
    ok(gm_api.post("emissions", at=iso(after(minutes=10)), warningSeconds=20))
    clock.tick(minutes=10, seconds=-20), rig.catch_up()
    assert (pda.notices, bool(pda.state["game"]["emissionAt"])) == (["An emission is coming!"], True)
    ok(player_api.start(held))
    clock.tick(seconds=20), rig.catch_up()
    now = [gm_api.reread(one) for one in (lying, waiting, held, spent, ending)]
    assert [one["state"] for one in now] == ["hidden", "hidden", "extracting", "extracted", "expired"]
    assert place_of(now[0]) != place_of(lying)
    assert pda.markers.keys() == {one["markerId"] for one in now[:3]}


def test_an_emission_nearer_than_its_warning_strikes_on_time(gm_api, clock):
    ok(gm_api.post("emissions", at=iso(after(seconds=20)), warningSeconds=60))
    assert Emission.objects.get().state == "warning"
    clock.tick(seconds=20)
    assert Emission.objects.get().state == "over"


def test_an_emission_started_on_the_spot_is_not_cloned(game, gm_api):
    ok(gm_api.post("emissions"))
    clone = clone_game(source=game, name="Next", slug="next", starts_at=after(days=7))
    assert not Emission.objects.filter(game=clone).exists()


def test_after_downtime_an_emission_still_warns_first(gm_api, clock):
    ok(gm_api.post("emissions", at=iso(after(minutes=10))))
    clock.tick(hours=1)
    assert Emission.objects.get().state == "warning"
    clock.tick(seconds=60)
    assert Emission.objects.get().state == "over"


def test_all_of_it_through_the_admin_and_into_a_clone(game):
    admin, zone, members = (
        Admin(game),
        make_area(game, "zone", 0, 0, 9, 9),
        [make_artifact(game) for _ in "abc"],
    )
    night = {"name": "Night", "ranges-0-start": "22:00", "ranges-0-end": "06:00"}
    assert "overlap" in str(
        table_errors(
            admin.submit(
                f"{list_of(Schedule)}add/", **night, **{"ranges-1-start": "05:00", "ranges-1-end": "09:00"}
            )
        )
    )
    admin.save(f"{list_of(Schedule)}add/", **night)
    admin.save(
        f"{list_of(Pool)}add/",
        name="P",
        max_live="1",
        members=[one.pk for one in members],
        **{f"types-{members[0].type_id}": "2"},
    )
    admin.save(
        page_of(members[0]), max_respawns="3", schedule=Schedule.objects.get().pk, **{f"zones-{zone.pk}": "5"}
    )
    admin.save(f"{list_of(Emission)}add/", at="2025-06-01T20:00")
    clone = clone_game(source=game, name="Next", slug="next", starts_at=None)
    for one in (game, clone):
        artifacts = Artifact.objects.filter(
            game=one, pool__game=one, pool__types={str(one.items.get().pk): 2}
        )
        assert sorted(artifacts.values_list("state", flat=True)) == ["hidden", "pooled", "pooled"]
        assert artifacts.get(max_respawns=3, schedule__game=one).zones == {str(one.areas.get().pk): 5}
        assert Emission.objects.get(game=one).state == "planned"
