import csv
import io
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone
from shapely.geometry import shape

from artifacts.models import Artifact, Timing
from game.files import formats
from spawns.models import SpawnPoint
from tests.support.areas import ring
from tests.support.factories import make_artifact, make_game
from tests.support.npcs import make_point, make_template
from world.areas.actions import save_area
from world.files.text import File
from world.geo.geometry import Place, random_place
from world.models import Area

NAMES = [
    "=1+1",
    "-5",
    "'x",
    "''",
    "@a",
    "+",
    'a "b", c; d',
    "<b>&amp;]]>",
    "Млин 🙂",
    "007",
    "a  b",
    "50.1",
]
FILES = ["a.geojson", "a.kml", "a.gpx", "a.csv"]


def fill(game, rng, center):
    def rings(*boxes):
        return [ring(*sides, around=center) for sides in boxes]

    holed = rings((-900, -900, 900, 900), (600, 600, 700, 700))
    parts = [rings((500, 0, 550, 50)), rings((600, 0, 650, 50))]
    for kind, form, coordinates in [("boundary", "Polygon", holed), ("no-go", "MultiPolygon", parts)]:
        geometry = {"type": form, "coordinates": coordinates}
        save_area(area=Area(game=game), kind=kind, name=rng.choice(["", *NAMES]), geometry=geometry)
    later = timezone.now() + timedelta(hours=1)
    for name in ["", *NAMES]:
        make_artifact(
            game,
            random_place(center, 400, rng),
            rng.choice(NAMES),
            name=name,
            respawn_enabled=rng.random() < 0.5,
            respawn_delay_minutes=rng.randint(1, 200),
            respawn_radius_meters=rng.choice([0, 20, 300]),
            **rng.choice([{}, {"starts_at": later}, {"expires_at": later}, {"duration": timedelta(hours=2)}]),
        )
        make_point(
            game,
            random_place(center, 400, rng),
            make_template(game, rng.choice(NAMES)),
            name=name,
            respawn_seconds=rng.randint(30, 900),
            respawn_jitter_seconds=rng.randint(0, 20),
            played_by_actor=rng.random() < 0.5,
            enabled=rng.random() < 0.5,
        )


def contents(game):
    artifacts = {
        (
            one.type.name,
            one.name,
            one.origin,
            one.respawn_enabled,
            one.respawn_delay_minutes,
            one.respawn_radius_meters,
            one.timing != Timing.EVENT and (one.starts_at, one.expires_at),
        )
        for one in Artifact.objects.filter(game=game)
    }
    points = {
        (
            one.template.name,
            one.name,
            one.place,
            one.respawn_seconds,
            one.respawn_jitter_seconds,
            one.played_by_actor,
            one.enabled,
            one.state,
        )
        for one in SpawnPoint.objects.filter(game=game)
    }
    return artifacts, points, {(one.kind, one.name, shape(one.geometry).wkb) for one in game.areas.all()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", FILES)
def test_what_is_exported_imports_to_the_same_thing(game, name, seed):
    rng = Random(seed)
    fill(game, rng, Place(rng.uniform(-80, 80), rng.uniform(-179, 179)) if seed else Place(0, 0))
    file, copy = File(name, formats.export(game, name)), make_game("copy")
    formats.import_files(copy, [file], by="")
    for copied, original in zip(contents(copy), contents(game), strict=True):
        assert copied == original
    assert set(formats.import_files(game, [file], by="").entries) - {"note"} == {"present"}


@pytest.mark.parametrize("name", FILES)
def test_an_empty_game_comes_back_empty(game, name):
    assert not formats.import_files(game, [File(name, formats.export(game, name))], by="").changes_anything


def test_spawns_in_one_place_all_come_back_once(game):
    for _twin in range(3):
        make_point(game)
    content, copy = formats.export(game, "a.csv"), make_game("copy")
    make_point(copy)
    for _again in range(2):
        formats.import_files(copy, [File("a.csv", content), File("b.csv", content)], by="")
        assert SpawnPoint.objects.filter(game=copy).count() == 3


def test_no_cell_is_a_formula_and_numbers_stay_numbers(game):
    make_artifact(game, Place(-33.5, -0.00001), "@type", name="=1+1")
    (row,) = csv.DictReader(io.StringIO(formats.export(game, "a.csv").decode("utf-8-sig")))
    assert [row[key] for key in ("name", "type", "latitude", "longitude")] == [
        "'=1+1",
        "'@type",
        "-33.5",
        "-0.00001",
    ]


@pytest.mark.parametrize("name", FILES)
def test_a_type_with_a_line_break_is_still_recognised(game, name):
    make_artifact(game, type_name="Night\nstar")
    assert not formats.import_files(game, [File(name, formats.export(game, name))], by="").changes_anything


@pytest.mark.parametrize("name", FILES)
def test_the_longest_names_come_back(game, name):
    make_artifact(game, name="x" * 200)
    geometry = {"type": "Polygon", "coordinates": [ring(-9, -9, 9, 9)]}
    save_area(area=Area(game=game), name="y" * 200, geometry=geometry)
    assert not formats.import_files(game, [File(name, formats.export(game, name))], by="").changes_anything
