import json
from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from artifacts.actions.emissions import plan_emission
from artifacts.models import Artifact, Emission, Pool, Timing
from game.demo.seed import create_demo
from game.files import formats
from game.files.places.planning_choices import Choices
from spawns.models import SpawnPoint
from tags.models import Tag
from tests.support import maps
from tests.support.admin import Admin
from tests.support.factories import make_artifact, make_game, make_quest, make_type
from tests.support.npcs import make_point
from tests.support.rooms import make_collectible, make_rule
from world.files.text import File
from world.games.actions.base_maps import set_base_map
from world.games.actions.cloning import clone_game
from world.games.actions.games import update_game
from world.maps import store
from world.models import Game
from world.models.purposes import rows_in_game, set_up_models

HOUR = timedelta(hours=1)


def load(game, content, dry_run=False, **choices):
    summary = formats.import_files(
        game, [File("g.zip", content)], Choices(**choices), by="gm", dry_run=dry_run
    )
    game.refresh_from_db()
    return summary


def counts(game):
    return {model: rows_in_game(model, game.pk).count() for model in set_up_models()}


def stored_files(settings):
    return {path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


def changed(content, change=lambda document: None, **more):
    result = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(result, "w", ZIP_DEFLATED) as new:
        document = json.loads(old.read("game.json"))
        change(document)
        parts = {name: old.read(name) for name in old.namelist()} | {"game.json": json.dumps(document)}
        for name, part in (parts | more).items():
            new.writestr(name, part)
    return result.getvalue()


@pytest.fixture
def event(game, clock):
    start = timezone.now().replace(microsecond=0) + 24 * HOUR
    game = update_game(game=game, starts_at=start, ends_at=start + 72 * HOUR, hold_seconds=7)
    kind = make_type(game, value=600, picture=SimpleUploadedFile("m.png", maps.plain("red")))
    Pool.objects.create(game=game, name="Rare", max_live=1, types={str(kind.pk): 3})
    make_artifact(
        game, name="exact", timing=Timing.EXACT, starts_at=start + HOUR, expires_at=start + 3 * HOUR
    )
    make_artifact(game, name="plain")
    plan_emission(game=game, at=start + 5 * HOUR)
    make_quest(game, {"Moonlight": 2}), make_point(game), make_collectible(game), make_rule(game, 20, 58, 1)
    return game


def test_the_demo_travels_whole_with_no_secrets_and_exports_the_same(db, tmp_path):
    demo, copy = create_demo(), make_game("copy")
    source = tmp_path / "field.kmz"
    source.write_bytes(maps.kmz(maps.overlay("a.png", maps.box()), {"a.png": maps.plain("red")}))
    demo = set_base_map(game=demo, source=source, name="field.kmz")
    call_command("exportfile", "--game", demo.slug, tmp_path / "a.zip")
    call_command("importfile", "--game", "copy", tmp_path / "a.zip")
    copy.refresh_from_db()
    content = (tmp_path / "a.zip").read_bytes()
    assert counts(copy) == counts(demo)
    assert formats.export(copy, "b.zip") == content
    assert copy.map_picture.read() == demo.map_picture.read()
    assert store.tile(copy.base_map["key"], 0, 0, 0) == store.tile(demo.base_map["key"], 0, 0, 0)
    assert Game.objects.count() == 2
    assert not copy.players.exists()
    text = ZipFile(BytesIO(content)).read("game.json").decode()
    secrets = [
        *Tag.objects.values_list("code", flat=True),
        *SpawnPoint.objects.values_list("token_salt", flat=True),
    ]
    assert not any(secret in text for secret in ["Player One", *secrets])


def test_play_and_time_do_not_change_the_file(event, other_game, clock):
    before = formats.export(event, "a.zip")
    plan_emission(game=event)
    clock.shift(days=400)
    assert formats.export(event, "a.zip") == before
    assert "This event is over" in str(load(other_game, before).entries)
    assert formats.export(other_game, "a.zip") == before
    assert Pool.objects.get(game=other_game).types == {str(other_game.items.get(name="Moonlight").pk): 3}


@pytest.mark.parametrize("way", ["file", "clone"])
def test_a_new_start_shifts_every_date(event, other_game, clock, way):
    clock.shift(days=400)
    start = datetime(2090, 6, 1, 16, tzinfo=UTC)
    if way == "file":
        content = changed(
            formats.export(event, "a.zip"), lambda d: d["settings"].update(time_zone="Etc/GMT-2")
        )
        load(copy := other_game, content, start="2090-06-01 18:00")
    else:
        copy = clone_game(source=event, name="Again", slug="again", starts_at=start)
    exact, emission = Artifact.objects.get(game=copy, name="exact"), Emission.objects.get(game=copy)
    dates = [copy.starts_at, copy.ends_at, exact.starts_at, exact.expires_at, emission.at]
    assert [(one - start) / HOUR for one in dates] == [0, 72, 1, 3, 5]
    assert emission.state == "planned"
    assert Artifact.objects.get(game=copy, name="plain").starts_at == start


def row(table, **values):
    return lambda content: changed(content, lambda document: document["tables"][table][0].update(values))


def looped(document):
    rule = document["tables"]["collectibles.EvolutionRule"][0]
    back = {"id": "back", "item": rule["becomes"], "becomes": rule["item"]}
    document["tables"]["collectibles.EvolutionRule"].append(rule | back)


BAD = {
    "format version 2": lambda content: changed(content, lambda d: d.update(version=2)),
    "not a game": lambda content: changed(content, lambda d: d.pop("tables")),
    "does not have: ufo.Saucer": lambda content: changed(
        content, lambda d: d["tables"].update({"ufo.Saucer": []})
    ),
    "damaged": lambda content: content[:-40],
    "leads outside": lambda content: changed(content, **{"../a": b""}),
    "unpacks to far more": lambda content: changed(content, zeros=bytes(101 * 2**20)),
    "make a loop": lambda content: changed(content, looped),
    "base map is damaged": lambda content: changed(content, lambda d: d.update(base_map={"key": "a"})),
    "hold_seconds": lambda content: changed(content, lambda d: d["settings"].update(hold_seconds=-1)),
    "original_latitude": row("artifacts.Artifact", original_latitude="91"),
    "gone is missing": row("artifacts.Artifact", type="gone"),
    "does not know token_salt": row("spawns.SpawnPoint", token_salt="a"),
    "latitude: This value": row("spawns.SpawnPoint", latitude="nan"),
    "types: This value": row("artifacts.Pool", types=[1]),
    "kind: This value": row("world.Item", kind="other"),
    "picture: This value": row("world.Item", picture="1/other.png"),
    "A value is missing": row("world.Objective", quest=None),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_and_changes_nothing(event, other_game, settings, message):
    content = BAD[message](formats.export(event, "a.zip"))
    before = counts(other_game), stored_files(settings), formats.export(other_game, "a.zip")
    with pytest.raises(ValidationError, match=message):
        load(other_game, content)
    assert (counts(other_game), stored_files(settings), formats.export(other_game, "a.zip")) == before
    assert Game.objects.count() == 2


def test_it_needs_an_empty_game_and_a_real_start(event, other_game):
    content = formats.export(event, "a.zip")
    with pytest.raises(ValidationError, match="only into an empty one"):
        load(event, content)
    with pytest.raises(ValidationError, match="is no start"):
        load(other_game, content, start="2030-02-31")


def test_the_page_exports_previews_and_imports(event, other_game, settings):
    admin, files = Admin(event, other_game), stored_files(settings)
    content = admin.get(f"/admin/export/game.zip?_game={event.slug}").content
    given = {"_game": other_game.slug, "start": "2090-06-01T18:00"}
    page = admin.post("/admin/import/", given | {"files": SimpleUploadedFile("game.zip", content)})
    assert "2090-06-01 18:00" in page.text
    assert not other_game.items.exists()
    assert stored_files(settings) == files
    admin.post("/admin/import/", given | {"ticket": page.context["ticket"]})
    other_game.refresh_from_db()
    assert (other_game.starts_at.year, other_game.hold_seconds) == (2090, 7)
    assert counts(other_game) == counts(event)
