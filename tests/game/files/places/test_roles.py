"""A made-up system's role gets everything that the built-in ones have."""

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection, models
from django.test.utils import isolate_apps

from artifacts.models import ArtifactType, Pickup
from game.files import formats
from game.files.catalogue import catalogue
from game.files.places.planning import Plan
from game.files.places.planning_choices import Choices
from game.files.places.readers import SUFFIXES
from tests.support.admin import Admin
from tests.support.factories import make_game
from world.engine import systems
from world.engine.lock import locked
from world.engine.progress import SILENT
from world.files.columns import DELAY, Column, Holds
from world.files.roles import PLACE_SUFFIXES, Files, Format, PointRole
from world.files.summaries import Outcome
from world.files.text import File
from world.models import Game, Item
from world.models.purposes import SetUp

with isolate_apps("world"):

    class Cache(models.Model):
        purpose = SetUp()

        game = models.ForeignKey(Game, models.CASCADE, related_name="+")
        item = models.ForeignKey(Item, models.CASCADE, related_name="+")
        latitude = models.FloatField()
        longitude = models.FloatField()
        minutes = models.FloatField(default=1)
        buried = models.BooleanField(default=False)

        class Meta:
            app_label = "world"

        def __str__(self):
            return self.item.name


class Caches(PointRole):
    name = "caches"
    label = "Hidden caches"
    model = Cache
    type_field = "item"
    columns = {"minutes": DELAY, "buried": Column("buried", Holds.FLAG, synonyms="vergraben")}


TABLE = File(
    "a.csv", b"name,type,lat,lng,Delay (min),Vergraben\nA,Medkit,50.1,30.4,2.5,ja\nB,Bolt,50.2,30.5,,"
)
ROWS = {("Medkit", 50.1, 30.4, 2.5, True), ("Bolt", 50.2, 30.5, 1, False)}


@pytest.fixture
def game(transactional_db, monkeypatch):
    parts, own = systems.parts, Files(places=[Caches()])
    monkeypatch.setattr(
        systems, "parts", lambda name: (*parts(name), own) if name == "files" else parts(name)
    )
    catalogue.cache_clear()
    with connection.schema_editor() as editor:
        editor.create_model(Cache)
    yield make_game()
    with connection.schema_editor() as editor:
        editor.delete_model(Cache)
    catalogue.cache_clear()


def rows(game):
    columns = ("item__name", "latitude", "longitude", "minutes", "buried")
    return set(Cache.objects.filter(game=game).values_list(*columns))


def test_the_command_takes_it_and_every_export_brings_it_back(game, tmp_path):
    path = tmp_path / TABLE.name
    path.write_bytes(TABLE.content)
    offered = r"--as artifacts, .*, caches, boundary, no-go"
    with pytest.raises(CommandError, match=offered):
        call_command("importfile", "--game", game.slug, path)
    call_command("importfile", "--game", game.slug, path, "--as", "caches")
    assert rows(game) == ROWS
    assert ArtifactType.objects.count() == 2
    for suffix in formats.PLACE_WRITERS:
        exported = File(f"a{suffix}", formats.export(game, f"a{suffix}"))
        assert set(formats.import_files(game, [exported], by="").entries) == {Outcome.PRESENT}
        fresh = make_game(f"from-{suffix[1:]}")
        formats.import_files(fresh, [exported], by="")
        assert rows(fresh) == ROWS


def test_the_page_offers_it(game):
    admin, page = Admin(game), "/admin/import/"
    assert "Hidden caches, Boundary, No-go areas" in admin.get(page).text
    first = admin.post(page, {"_game": game.slug, "files": SimpleUploadedFile(*TABLE[:2])})
    assert '<option value="caches">Hidden caches' in first.text
    assert '<option value="buried" selected>' in first.text
    admin.post(page, {"_game": game.slug, "ticket": first.context["upload"], "role": "caches"})
    assert rows(game) == ROWS


def test_its_points_are_checked_and_any_event_outdates_its_plan(game):
    choices = Choices("caches")
    with pytest.raises(ValidationError, match="row 2: It has no type"):
        formats.import_files(game, [File("a.csv", b"lat,lng\n50.1,30.4")], choices, by="")
    plan = Plan(game, formats.read_files(game, [TABLE], choices, SILENT)[1], choices, SILENT)
    assert plan.as_of(game) is plan
    with locked(game.pk) as lock:
        lock.emit("cache.dug")
    assert plan.as_of(game) is not plan


def test_sound_declarations_have_no_problems():
    declared = [*systems.parts("files"), Files(places=[Caches()])]
    assert [problem for files in declared for problem in files.problems()] == []
    assert PLACE_SUFFIXES == SUFFIXES


@pytest.mark.parametrize(
    ("wrong", "problem"),
    [
        ({"model": None}, "has no model"),
        ({"model": Pickup}, "purpose is not SetUp"),
        ({"name": "npcs"}, "Two roles are called 'npcs'"),
        ({"name": "boundary"}, "needs another name"),
        ({"type_field": "loot"}, "needs the field 'loot'"),
        ({"type_field": "minutes"}, "a key to a model"),
        ({"columns": {"minutes": Column("delay")}}, "Two different columns"),
        ({"columns": {"minutes": Column("lat")}}, "cannot have a column"),
    ],
)
def test_a_wrong_role_is_named(wrong, problem):
    role = type("Wrong", (Caches,), wrong)()
    assert problem in " ".join(Files(places=[role]).problems())


@pytest.mark.parametrize("suffix", [".toml", ".csv", "ini"])
def test_a_suffix_has_one_format(suffix):
    wrong = Format(name="a", plural="a", readers={suffix: repr}, load=print)
    assert suffix in " ".join(Files(formats=[wrong]).problems())
