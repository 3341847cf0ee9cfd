"""Takes some games' positions out of a backup that must not be deleted. It can still be restored."""

import json
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings

from game.backups import folder, sealing
from game.backups.reading import DAMAGE
from game.backups.writing import MANIFEST
from world.db.whole_files import whole_file
from world.engine import idempotency
from world.models import Receipt
from world.models.purposes import erased_models, way_to_game

Row = dict[str, Any]


def is_ours(path: Path, *, whatever_its_key: bool) -> bool:
    """Whether it is a backup of this server, or of the one whose place this has taken."""
    try:
        with ZipFile(path) as archive:
            key = archive.read(f"files/{folder.SECRET_KEY}").decode().strip()
            return whatever_its_key or key == settings.SECRET_KEY
    except DAMAGE:
        return False


def is_sealed_by_us(path: Path) -> bool:
    try:
        return sealing.manifest_of(path).get("server") == sealing.server_mark()
    except DAMAGE:
        return False


def scrub(path: Path, game_ids: Collection[int], only: Collection[Any] = ()) -> None:
    models: dict[str, Any] = {_member(model): model for model in (*(only or erased_models()), Receipt)}
    with (
        whole_file(path) as file,
        ZipFile(path) as old,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as new,
    ):
        manifest = json.loads(old.read(MANIFEST))
        for name in old.namelist():
            if name == MANIFEST:
                continue
            with old.open(name) as source, new.open(name, "w", force_zip64=True) as target:
                if model := models.get(name):
                    target.write(source.readline())
                    count = 0
                    for row in _staying(old, model, game_ids):
                        target.write(f"{json.dumps(list(row.values()))}\n".encode())
                        count += 1
                    manifest["tables"][model._meta.db_table] = count
                else:
                    shutil.copyfileobj(source, target)
        new.writestr(MANIFEST, json.dumps(manifest, indent=1))


def _staying(archive: ZipFile, model: Any, game_ids: Collection[int]) -> Iterator[Row]:
    rows = _rows(archive, model)
    if model is Receipt:
        return (row | idempotency.ERASED if row.get("game_id") in (None, *game_ids) else row for row in rows)
    column, values = _leading_to(archive, model, str(way_to_game(model)), game_ids)
    return (row for row in rows if row[column] not in values)


def _leading_to(archive: ZipFile, model: Any, way: str, game_ids: Collection[int]) -> tuple[str, set[Any]]:
    """The column with which the way to the game begins, and its values in these games."""
    step, _, rest = way.partition("__")
    key = model._meta.get_field(step)
    if not rest:
        return key.attname, set(game_ids)
    column, values = _leading_to(archive, key.related_model, rest, game_ids)
    rows = _rows(archive, key.related_model)
    return key.attname, {row[key.target_field.attname] for row in rows if row[column] in values}


def _rows(archive: ZipFile, model: Any) -> Iterator[Row]:
    with archive.open(_member(model)) as lines:
        columns = json.loads(lines.readline())
        for line in lines:
            yield dict(zip(columns, json.loads(line), strict=True))


def _member(model: Any) -> str:
    return f"tables/{model._meta.db_table}.jsonl"
