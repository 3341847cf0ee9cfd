"""Checks a file's rows and saves them in a scratch game, from which the systems' clone hooks copy them."""

import math
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import DataError, IntegrityError, models
from django.utils.translation import gettext as _

from game.files.whole import archive, base_map, tables
from world.db.transactions import write_transaction
from world.engine.batches import Work
from world.files.roles import UNDATED
from world.games.actions.hidden_games import hide
from world.models import Game, Job, Timed
from world.models.teams import Team, TeamIds
from world.quests.actions.editing import check_stored_quests
from world.quests.models import Quest
from world.quests.queries.secrecy import exposures_in, refuse_new

MAX_WEIGHT = 1_000_000
# For the columns of play that must hold something. Nobody plays the scratch game.
_FILLERS: dict[Any, Any] = {
    models.DateTimeField: UNDATED,
    models.DurationField: timedelta(),
    models.BooleanField: False,
    (models.IntegerField, models.FloatField, models.DecimalField): 0,
}


def scratch_slug() -> str:
    return f"import-{uuid.uuid4().hex}"


class Stage:
    def __init__(self, source: archive.Archive) -> None:
        self._source = source
        self._rows: dict[str, Any] = {}
        self._keys: dict[tuple[Any, str], Any] = {}
        self.dates: list[datetime] = []
        self.counts: dict[Any, int] = {}
        # It is over, so that no timer of it fires between two batches.
        self.game = Game(name="import", slug=scratch_slug(), ended_at=UNDATED)

    def begin(self) -> Job:
        """Makes the scratch game. Returns the job that hides it."""
        known = {model._meta.label for model in tables.in_order()}
        if unknown := sorted(self._source.document["tables"].keys() - known):
            lacking = _("It needs a system that this server does not have: %(names)s.")
            raise ValidationError(lacking % {"names": ", ".join(unknown)})
        with write_transaction(), _naming(_("settings")):
            self._save(self.game, self._source.document["settings"])
            if self.game.map_corners != [] and not base_map.are_corners(self.game.map_corners, 4):
                raise _bad("map_corners")
            return hide(self.game)

    def load(self, work: Work) -> None:
        given = self._source.document["tables"]
        for model in tables.in_order():
            if (label := model._meta.label) in given:
                self._load_table(work, model, given[label])
                with _naming(label):
                    tables.rules_of(model).check(self.game)
        with _naming(Quest._meta.label):
            check_stored_quests(self.game.pk)
            if self._source.document.get(archive.KEEPS_SECRETS):
                refuse_new(exposures_in(self.game.pk), "team_ids")

    def picture(self, stored: Any) -> Any:
        """A staged row holds only the picture's name in the archive."""
        if not stored:
            return ""
        return ContentFile(self._source.read(stored.name), name=PurePath(stored.name).name)

    def _load_table(self, work: Work, model: Any, listed: Any) -> None:
        if not isinstance(listed, list) or not all(isinstance(values, dict) for values in listed):
            raise _bad(model._meta.label)
        # Copies are made in the order of the keys.
        keys = sorted(uuid.uuid4() for _values in listed)
        numbered = list(enumerate(zip(keys, listed, strict=True), 1))
        for number, (key, values) in work.each(numbered, _("Checking")):
            with _naming(f"{model._meta.verbose_name} {number}"):
                name = values.get("id")
                if not isinstance(name, str) or name in self._rows:
                    raise _bad("id")
                row = model(pk=key) if isinstance(model._meta.pk, models.UUIDField) else model()
                if any(column.name == "game" for column in model._meta.concrete_fields):
                    row.game = self.game
                self._save(row, {column: value for column, value in values.items() if column != "id"})
                self._rows[name] = row
        if listed:
            self.counts[model] = len(listed)

    def _save(self, row: Any, values: dict[str, Any]) -> None:
        model = type(row)
        columns = {column.name: column for column in tables.columns_of(model)}
        if unknown := sorted(values.keys() - columns.keys()):
            lacking = _("This server does not know %(names)s. Update Zonekeeper.")
            raise ValidationError(lacking % {"names": ", ".join(unknown)})
        for name, value in values.items():
            with _naming(name):
                setattr(row, columns[name].attname, self._value(row, columns[name], value))
        tables.rules_of(model).complete(row)
        _fill_in_play(row, columns)
        checked = {name for name, column in columns.items() if not column.is_relation}
        row.clean_fields(exclude={column.name for column in model._meta.fields} - checked)
        row.clean()
        row.save()

    def _value(self, row: Any, column: Any, value: Any) -> Any:
        if value is None:
            return None
        if column.is_relation:
            return self._key(column.related_model, value)
        if target := tables.weighed_by(row._meta.model).get(column.name):
            if not all(type(weight) is int and 0 <= weight <= MAX_WEIGHT for weight in dict.values(value)):
                raise ValueError
            return {str(self._key(target, name)): weight for name, weight in value.items()}
        if isinstance(column, TeamIds):
            return sorted({str(self._key(Team, name)) for name in list.copy(value)})
        if isinstance(column, models.JSONField):
            return value
        if isinstance(column, models.FileField):
            return self._checked_picture(row, column, value)
        if isinstance(value, dict | list) or (isinstance(value, str) and "\0" in value):
            raise ValueError
        if isinstance(value, float) and isinstance(column, models.IntegerField):
            raise ValueError
        value = column.to_python(value)
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError
        # Django checks neither the choices of a column that no form edits, nor the length of a text.
        if column.choices and value not in (*dict(column.flatchoices), *[""] * column.blank):
            raise ValueError
        if isinstance(column, models.TextField) and len(value) > (column.max_length or math.inf):
            raise ValueError
        if isinstance(value, datetime):
            if value.tzinfo is None:
                raise ValueError
            self.dates.append(value)
        return value

    def _key(self, model: Any, name: str) -> Any:
        if (model, name) not in self._keys:
            self._keys[model, name] = self._checked_key(model, name)
        return self._keys[model, name]

    def _checked_key(self, model: Any, name: str) -> Any:
        row = self._rows.get(name)
        fits = isinstance(row, model._meta.concrete_model)
        if not fits or (model._meta.proxy and not model._default_manager.filter(pk=row.pk).exists()):  # type: ignore[union-attr]
            raise ValidationError(_("%(name)s is missing from the file.") % {"name": name})
        return self._rows[name].pk

    def _checked_picture(self, row: Any, column: Any, name: str) -> str:
        if name == "":
            return name
        if not archive.PICTURE.fullmatch(name):
            raise ValueError
        content = ContentFile(self._source.read(name), name=PurePath(name).name)
        if isinstance(column, models.ImageField):
            forms.ImageField().clean(content)
        setattr(row, column.name, content)
        column.run_validators(getattr(row, column.name))
        return name


def _fill_in_play(row: Any, set_up: dict[str, Any]) -> None:
    """Enough to satisfy the database. A key of play points where a key of the set-up does."""
    if isinstance(row, Timed):
        row.set_deadlines(timer=UNDATED)
    for column in row._meta.concrete_fields:
        if (
            column.null
            or column.primary_key
            or column.name in set_up
            or getattr(row, column.attname) is not None
        ):
            continue
        if column.is_relation:
            alike = (one for one in set_up.values() if one.related_model is column.related_model)
            fitting = [getattr(row, one.attname) for one in alike]
        else:
            fitting = [one for kind, one in _FILLERS.items() if isinstance(column, kind)]
        setattr(row, column.attname, next(iter(fitting), None))


def _bad(name: str) -> ValidationError:
    problem = _("This value is not valid.")
    return ValidationError(f"{name}: {problem}")


@contextmanager
def _naming(where: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = error.messages
        if hasattr(error, "error_dict"):
            problems = [f"{name}: {one}" for name, all_ in error.message_dict.items() for one in all_]
        raise ValidationError([f"{where}, {problem}" for problem in problems]) from error
    except (IntegrityError, DataError) as error:
        cause = _("A value is missing, repeated or out of range (%(cause)s).")
        raise ValidationError(f"{where}: {cause % {'cause': str(error).splitlines()[0]}}") from error
    except (TypeError, ValueError, OverflowError) as error:
        raise _bad(where) from error
