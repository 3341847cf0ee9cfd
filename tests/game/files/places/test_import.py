import json

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from artifacts.models import Artifact, State, Timing
from collectibles.models import Room
from game.files import formats, progress_board
from game.files.places import importing
from game.files.places.planning import Plan
from game.files.places.planning_choices import Choices
from game.files.places.planning_identity import PlaceIndex
from game.files.preview import first_choices
from spawns.actions.lifecycle import is_in_order
from spawns.models import SpawnPoint
from tests.support.admin import Admin
from tests.support.areas import box, make_area
from tests.support.factories import HERE, history, make_artifact, make_game, make_player, north, pick_up
from world.engine import progress
from world.files.summaries import Outcome
from world.files.text import File
from world.geo.geometry import Place, travel

PAGE = "/admin/import/"


def table(*places, header="", cells="", name="a.csv"):
    rows = [f"P{n},{place.latitude:.8f},{place.longitude:.8f}{cells}" for n, place in enumerate(places)]
    return File(name, "\n".join([f"name,lat,lng{header}", *rows]).encode())


def outline(geometry, **properties):
    feature = {"type": "Feature", "geometry": geometry, "properties": properties}
    return File("b.geojson", json.dumps(feature).encode())


def load(game, *files, role="artifacts", type_name="Moonlight", **choices):
    summary = formats.import_files(game, files, Choices(role, type_name, **choices), by="gm")
    return {outcome: [entry.what for entry in entries] for outcome, entries in summary.entries.items()}


def test_artifacts_arrive_in_bulk_as_one_event(game, django_assert_max_num_queries):
    before = history(game)
    with django_assert_max_num_queries(35):
        done = load(game, table(*map(north, range(200))), preset="fast")
    assert (len(done[Outcome.ADDED]), done[Outcome.NEW_TYPE]) == (200, ["Moonlight"])
    assert history(game) == [*before, "import.loaded"]
    columns = ("state", "timing", "respawn_enabled", "respawn_delay_minutes", "respawn_radius_meters")
    assert set(Artifact.objects.values_list(*columns)) == {(State.HIDDEN, Timing.EVENT, True, 5, 20)}


def test_npc_points_spawn_at_once(game):
    load(game, table(HERE, north(9), header=",played_by_actor", cells=",true"), role="npcs")
    points = list(SpawnPoint.objects.all())
    assert len({point.live_npc().code for point in points} - {""}) == 2
    assert all(is_in_order(point, point.live_npc()) and point.actor_path for point in points)


@pytest.mark.parametrize(("minutes", "seconds"), [(1.5, 90), (4.1, 246)])
def test_an_npcs_delay_may_be_any_whole_number_of_seconds(game, minutes, seconds):
    load(game, table(HERE, header=",delay", cells=f",{minutes}"), role="npcs")
    assert SpawnPoint.objects.get().respawn_seconds == seconds


def test_a_column_for_the_other_kind_of_spawn_is_named(game):
    done = load(game, table(HERE, header=",delay,enabled", cells=",5,false"))
    assert done[Outcome.NOTE] == ["Not used for artifacts: enabled."]


def test_importing_again_keeps_a_timer_even_on_forbidden_ground(game, clock):
    load(game, table(HERE), preset="slow")
    pick_up(make_player(game), Artifact.objects.get(), clock)
    make_area(game, "no-go", -5, -5, 5, 5)
    before = list(Artifact.objects.values()), history(game)
    assert Outcome.PRESENT in load(game, table(north(0.08)), preset="slow")
    assert Outcome.DIFFERENT in load(game, table(HERE), preset="fast")
    assert (list(Artifact.objects.values()), history(game)) == before


def test_identity_does_not_depend_on_grid_cells():
    for step in range(500):
        place, index = travel(Place(10, 179.9999), 80, step * 0.037), PlaceIndex()
        index.add("a", place, step)
        assert list(index.near("a", travel(place, step * 7, 0.099))) == [step]
        assert not [*index.near("a", travel(place, step * 7, 0.101)), *index.near("b", place)]


def test_repeats_in_a_file_are_named(game):
    done = load(game, table(HERE, north(0.05), north(0.3)))
    assert done[Outcome.LEFT_OUT] == ["row 3 (P1): the same type and position as a.csv, row 2"]
    assert Artifact.objects.count() == 2


@pytest.mark.parametrize(
    ("file", "choices", "message"),
    [
        (table(HERE), {"role": ""}, "--as"),
        (table(HERE), {"role": "boundary"}, "Nothing in it"),
        (table(HERE), {"type_name": ""}, "row 2: It has no type"),
        (table(HERE), {"type_name": "x" * 101}, "row 2: type"),
        (table(HERE, header=",delay", cells=",99999"), {}, "row 2: Delay"),
        (table(HERE, header=",delay", cells=",7.5"), {}, "row 2: Delay.* whole number, not 7.5"),
        (table(HERE, header=",radius", cells=",0.9"), {}, "row 2: Random Radius.* whole number"),
        (table(HERE, header=",delay", cells=",0.33"), {"role": "npcs"}, "row 2: respawn.* whole number"),
        (table(HERE, header=",expires_at", cells=",2001-01-01T00:00:00Z"), {}, "row 2: The end"),
        (table(HERE, north(150)), {}, "row 3: This is outside the boundary"),
        (table(HERE, Place(*reversed(HERE))), {}, "row 3: .* km outside .* swapped"),
    ],
)
def test_a_problem_stops_every_file(game, file, choices, message):
    make_area(game, "boundary", -100, -100, 100, 100)
    before = history(game)
    with pytest.raises(ValidationError, match=message):
        load(game, File("c.toml", b"[room.4]\nspawns = []"), file, **choices)
    assert history(game) == before
    assert not Artifact.objects.exists()
    assert not Room.objects.exists()


def test_configs_and_places_are_one_import(game):
    load(game, File("c.toml", b"[room.4]\nspawns = []"), table(HERE))
    assert (Room.objects.count(), Artifact.objects.count()) == (1, 1)
    assert history(game, "import") == ["import.loaded"]


def test_areas_of_the_same_import_count(game):
    lake = outline(box(-5, -5, 5, 5), zonekeeper_role="no-go")
    with pytest.raises(ValidationError, match="row 2: This is in a no-go area"):
        load(game, table(HERE, header=",zonekeeper_role", cells=",artifacts"), lake, role="")
    assert not game.areas.exists()


def test_an_area_is_added_once_and_names_whom_it_strands(game):
    make_artifact(game, name="Mill")
    lake = box(-5, -5, 5, 5)
    assert load(game, outline(lake), role="no-go")[Outcome.STRANDED] == [
        "Moonlight (Mill): This is in a no-go area."
    ]
    backwards = lake | {"coordinates": [lake["coordinates"][0][::-1]]}
    assert Outcome.PRESENT in load(game, outline(backwards), role="no-go")
    assert game.areas.count() == 1


def test_what_happens_between_the_plan_and_the_lock_counts(game):
    choices = Choices("artifacts", "Moonlight")
    _configs, places = formats.read_files(game, [table(HERE)], choices, progress.SILENT)
    plan = Plan(game, places, choices, progress.SILENT)
    make_artifact(game)
    importing.load(plan=plan, configs=[], by="", dry_run=False, progress=progress.SILENT)
    assert Artifact.objects.count() == 1


def test_play_outdates_no_plan(game, player, clock):
    artifact = make_artifact(game, respawn_enabled=True)
    plan = Plan(game, {}, Choices(), progress.SILENT)
    pick_up(player, artifact, clock)
    clock.tick(hours=1)
    game.refresh_from_db()
    assert plan.as_of(game) is plan
    make_area(game, "no-go", -5, -5, 5, 5)
    assert plan.as_of(game) is not plan


@pytest.mark.parametrize("places", [[], [table(HERE)]])
def test_a_dry_run_takes_no_lock(game, monkeypatch, places):
    monkeypatch.delattr("world.engine.lock._lock_row")
    files = [File("c.toml", b"[room.4]\nspawns = []"), *places]
    summary = formats.import_files(game, files, Choices("artifacts", "Flash"), by="", dry_run=True)
    assert len(summary.entries[Outcome.ADDED]) == len(files)


def test_the_command(game, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 0)
    path = tmp_path / "a.csv"
    path.write_text("Mill,50.1,30.4\nBarn,50.2,30.5")
    command = ["importfile", "--game", game.slug, path, "--as", "artifacts", "--type", "Flash"]
    with pytest.raises(CommandError, match="--columns"):
        call_command(*command)
    call_command(*command, "--columns", "name,lng,lat", "--dry-run")
    assert "New types: 1\n  Flash" in capsys.readouterr().out
    assert not Artifact.objects.exists()
    call_command(*command, "--columns", "name,lng,lat")
    assert "Placing artifacts: 0 / 2" in capsys.readouterr().err
    assert Artifact.objects.get(name="Mill").origin == (30.4, 50.1)


def test_the_page_thins_the_map_and_keeps_uploads_to_their_game(game, monkeypatch):
    monkeypatch.setattr("game.files.preview.MAX_DOTS", 10)
    other = make_game("second")
    admin = Admin(game, other)
    upload = SimpleUploadedFile(*table(*map(north, range(95)))[:2])
    first = admin.post(PAGE, {"_game": game.slug, "files": upload}).context
    # It is offered as artifacts, which these rows cannot be without a type.
    assert (first["chosen"].role, len(first["preview"].map["refused"]), first["ticket"]) == (
        "artifacts",
        10,
        None,
    )
    again = {"upload": first["upload"], "role": "npcs", "type_name": "<b>Dog"}
    assert "has expired" in admin.post(PAGE, again | {"_game": other.slug}).text
    assert "&lt;b&gt;Dog (P94)" in admin.post(PAGE, again | {"_game": game.slug}).text
    assert not SpawnPoint.objects.exists()


def test_the_page_can_ask_for_progress(game, monkeypatch):
    monkeypatch.setattr(progress, "INTERVAL_SECONDS", 0)
    admin, ticket = Admin(game), "a" * 32
    with progress_board.posting(ticket) as posted:
        list(posted.each("Placing", range(1500)))
        assert admin.get(f"{PAGE}progress/{ticket}").json()["text"] == "Placing: 1000 / 1500"
    assert admin.get(f"{PAGE}progress/{ticket}").json() == {}


def test_a_second_boundary_is_not_the_first_guess_and_a_far_one_is_noted(game):
    far = outline(box(5000, 5000, 5100, 5100))
    assert first_choices(game, [far], Choices()).role == "boundary"
    make_area(game, "boundary", -100, -100, 100, 100)
    assert first_choices(game, [far], Choices()).role == "no-go"
    assert "km outside the boundary" in load(game, far, role="boundary")[Outcome.NOTE][0]
