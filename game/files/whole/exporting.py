"""Writes a game's set-up. Rows are numbered afresh, so the same set-up gives the same file anywhere."""

import hashlib
import json
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from pathlib import PurePath
from typing import Any
from uuid import UUID
from zipfile import ZipFile

from django.db import models
from django.utils.duration import duration_iso_string

from game.files.whole import archive, base_map, tables
from world.db.reading import one_moment
from world.engine.cloning import copy_of_file
from world.models import Game
from world.models.purposes import rows_in_game
from world.models.teams import Team, TeamIds
from world.quests.queries.secrecy import exposures_in


def export_game(game: Game) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w") as zipped:
        # So that no row points at one that was added after its table was read.
        with one_moment():
            game = Game.objects.get(pk=game.pk)
            found = {model: _own_rows(model, game) for model in tables.in_order()}
            keeps_secrets = not exposures_in(game.pk)
        writer = _Writer(zipped)
        document = {
            "format": archive.FORMAT,
            "version": archive.VERSION,
            archive.KEEPS_SECRETS: keeps_secrets,
            "settings": writer.values_of(game, {}),
            "base_map": base_map.write(game, zipped),
            "tables": {
                model._meta.label: listed
                for model, rows in found.items()
                if (listed := writer.table(model, rows))
            },
        }
        archive.add(zipped, archive.DOCUMENT, json.dumps(document, ensure_ascii=False, indent=1).encode())
    return content.getvalue()


def _own_rows(model: Any, game: Game) -> list[Any]:
    rows = rows_in_game(model, game.pk)
    for heir in tables.heirs_of(model):
        rows = rows.exclude(pk__in=rows_in_game(heir, game.pk).values("pk"))
    return list(rows.order_by("pk"))


class _Writer:
    def __init__(self, zipped: ZipFile) -> None:
        self._zipped = zipped
        self._ids: dict[tuple[Any, str], str] = {}
        self._pictures: set[str] = set()

    def table(self, model: Any, rows: list[Any]) -> list[dict[str, Any]]:
        rules, age = tables.rules_of(model), _column_of_age(model)
        kept = [(row, self.values_of(row, own)) for row in rows if (own := rules.exported(row)) is not None]
        kept.sort(key=lambda pair: (getattr(pair[0], age) if age else 0, json.dumps(pair[1])))
        listed = []
        for number, (row, values) in enumerate(kept, 1):
            name = f"{model._meta.label}/{number}"
            for table in (model, *model._meta.get_parent_list()):
                self._ids[table, str(row.pk)] = name
            listed.append({"id": name, **values})
        return listed

    def values_of(self, row: Any, own: dict[str, Any]) -> dict[str, Any]:
        values, weighed = {}, tables.weighed_by(row._meta.model)
        for column in tables.columns_of(type(row)):
            value = own.get(column.name, getattr(row, column.attname))
            if column.is_relation and value is not None:
                value = self._ids[column.related_model._meta.concrete_model, str(value)]
            elif isinstance(column, models.FileField):
                value = self._picture(value)
            elif isinstance(column, TeamIds):
                value = sorted(self._ids[Team, pk] for pk in value)
            elif column.name in weighed:
                target = weighed[column.name]._meta.concrete_model
                value = {self._ids[target, pk]: one for pk, one in value.items() if (target, pk) in self._ids}
            values[column.name] = _plain(value)
        return values

    def _picture(self, stored: Any) -> str:
        if not (picture := copy_of_file(stored)):
            return ""
        content = picture.read()
        name = f"pictures/{hashlib.sha256(content).hexdigest()[:32]}{PurePath(picture.name).suffix.lower()}"
        if name not in self._pictures:
            self._pictures.add(name)
            archive.add(self._zipped, name, content)
        return name


def _column_of_age(model: Any) -> str:
    """For rows that are listed as they were made, such as quests. The others are sorted by what they hold."""
    made = [one.name for one in model._meta.concrete_fields if getattr(one, "auto_now_add", False)]
    first = next(iter(model._meta.ordering or made), "")
    is_counter = first == "id" and isinstance(model._meta.pk, models.AutoField)
    return first if is_counter or first in made else ""


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, dict):
        # PostgreSQL keeps keys in an order of its own.
        return {key: _plain(value[key]) for key in sorted(value)}
    return str(value) if isinstance(value, Decimal | UUID) else value
