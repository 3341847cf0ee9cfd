from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePath
from typing import Any, TypeVar

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.engine.batches import ROWS_A_READ, Work
from world.engine.dates import Move, times_of
from world.engine.lock import Lock
from world.engine.systems import no_hook, with_timers
from world.models import Game
from world.models.purposes import SetUp, purpose_of, rows_in_game, set_up_models
from world.models.teams import Team, TeamIds

Row = TypeVar("Row", bound=models.Model)


@dataclass
class Cloning:
    """One game's set-up on its way into another, whose lock is held."""

    lock: Lock
    source: Game
    # How much later the new event is, by the wall clock. `move` and `shifted_times` apply it.
    shift: timedelta
    copies: dict[tuple[Any, Any], Any] = field(default_factory=dict)
    # The names of the `CloneChoice`s that the GM made.
    choices: frozenset[str] = frozenset()
    # Gives a copy's picture for the source's.
    file_of: Callable[[Any], Any] = field(default_factory=lambda: copy_of_file)
    # With this, `each` commits as it goes.
    work: Work | None = None
    _begun: set[Any] = field(default_factory=lambda: {Game})
    _proxies: dict[tuple[Any, Any], Any] = field(default_factory=dict)

    def copy_all(self, model: Any) -> None:
        """The source's rows of a set-up model, unless that has been done. What they point at comes first."""
        model = model._meta.concrete_model
        if model in self._begun:
            return
        self._begun.add(model)
        for heir in set_up_models():
            if model in heir._meta.get_parent_list():
                self.copy_all(heir)
        system = next((system for system in with_timers() if system.model is model), None)
        if system and system.clone is not no_hook:
            system.clone(self)
            return
        rows = rows_in_game(model, self.source.pk)
        for row in self.each(rows):
            if (model, row.pk) not in self.copies:
                copy = self.draft(row, **self.shifted_times(row))
                if system:
                    system.settle(self.lock, copy)
                else:
                    copy.save()

    def chunks(self, rows: models.QuerySet[Row]) -> Iterator[list[Row]]:
        """The source's rows, a few at a time. The lock may be given up before each chunk but the first."""
        rows = rows if rows.ordered else rows.order_by("pk")
        if self.work is None:
            yield list(rows)
            return
        keys, what = list(rows.values_list("pk", flat=True)), capfirst(rows.model._meta.verbose_name_plural)
        for chunk in self.work.chunks(keys, ROWS_A_READ, str(what)):
            found = rows.order_by().in_bulk(chunk)
            yield [found[key] for key in chunk if key in found]

    def each(self, rows: models.QuerySet[Row]) -> Iterator[Row]:
        """The lock may be given up after each, so its copy must be saved by then."""
        for chunk in self.chunks(rows):
            for row in chunk:
                yield row
                if self.work:
                    self.work.give_way()

    def draft(self, row: Row, **values: Any) -> Row:
        """An unsaved copy of what a GM can edit, which points at the copies made so far."""
        copy: Any = type(row)()
        said = purpose_of(type(row))
        purpose = said if isinstance(said, SetUp) else SetUp()
        for column in row._meta.concrete_fields:
            if (
                column.primary_key
                or column.name in values
                or not (column.editable or column.name in purpose.also)
            ):
                continue
            value = getattr(row, column.attname)
            if column.name == "game":
                value = self.lock.game
            elif column.is_relation:
                value = self.copy_of(column.related_model, value)
            elif isinstance(column, models.FileField):
                value = self.file_of(value)
            elif isinstance(column, TeamIds):
                value = sorted(self.weights(Team, dict.fromkeys(value, 1)))
            elif column.name in purpose.weights:
                value = self.weights(apps.get_model(purpose.weights[column.name]), value)
            setattr(copy, column.name, value)
        for name, value in values.items():
            setattr(copy, name, value)
        for model in (copy._meta.concrete_model, *copy._meta.get_parent_list()):
            self.copies[model, row.pk] = copy
        return copy

    def copy(self, row: Row, **values: Any) -> Row:
        copy = self.draft(row, **values)
        copy.save()
        return copy

    def weights(self, model: Any, weights: dict[str, int]) -> dict[str, int]:
        self.copy_all(model)
        table = model._meta.concrete_model
        copies = {key: self.copies.get((table, table._meta.pk.to_python(key))) for key in weights}
        return {str(copy.pk): weights[key] for key, copy in copies.items() if copy}

    def copy_of(self, model: Any, pk: Any) -> Any:
        if pk is None:
            return None
        if (model._meta.concrete_model, pk) not in self.copies:
            self.copy_all(model)
        if (copy := self.copies.get((model._meta.concrete_model, pk))) is None:
            raise ValidationError(_("The game was edited while it was being copied. Try again."))
        if isinstance(copy, model):
            return copy
        # A column that points at a proxy takes only an instance of that proxy.
        if (model, pk) not in self._proxies:
            self._proxies[model, pk] = model._default_manager.get(pk=copy.pk)
        return self._proxies[model, pk]

    @property
    def move(self) -> Move:
        """Called with a time of the source, it gives the new game's."""
        return Move(self.shift, self.source.zone, self.lock.game.zone)

    def shifted_times(self, row: models.Model) -> dict[str, Any]:
        return self.move.times(times_of(row))


def copy_of_file(stored: Any) -> Any:
    """Each game keeps its own, since its folder decides who may see it."""
    if not stored or not stored.storage.exists(stored.name):
        return ""
    with stored.open("rb"):
        return ContentFile(stored.read(), name=PurePath(stored.name).name)
