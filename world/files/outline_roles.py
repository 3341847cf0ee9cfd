"""What a system imports as outlines. It lists these in `Files.outlines`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Model
from django_stubs_ext import StrOrPromise

from world.actions.importing import add_rows
from world.engine.lock import Lock
from world.files.columns import RADIUS, Column
from world.models import Game


class OutlineRole:
    """Polygons, and points with a radius, that become rows with a `game`, a `name` and a `geometry`."""

    # Its word in `--as`, and in an export's `zonekeeper_role`.
    name: str
    label: StrOrPromise
    model: type[Model]

    # The column for each field that is imported and exported.
    columns: Mapping[str, Column] = {}
    # Values that all its rows get. Such a role only imports: an export uses the model's role that has none.
    fixed: Mapping[str, Any] = {}
    # The field that tells two rows with the same outline apart.
    kind_field = ""
    # How the kinds of event begin that redefine its rows. By default any event has an import checked again.
    outdated_by: tuple[str, ...] = ("",)

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns.values(), RADIUS]

    def values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """By field name, from one outline's settings, which are by column name."""
        values = {name: given[column.name] for name, column in self.columns.items() if column.name in given}
        return {**values, **self.fixed}

    def complete(self, row: Any) -> None:
        """Fills in what the file left out, before the row is checked."""

    def check_count(self, game: Game, count: int) -> None:
        """Raises a `ValidationError` if the game cannot take so many more rows of the model."""

    def add(self, lock: Lock, rows: Sequence[Any]) -> None:
        add_rows(lock, rows)

    def exported(self, row: Any) -> dict[str, Any]:
        return {column.name: getattr(row, name) for name, column in self.columns.items()}
