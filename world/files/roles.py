"""What a system imports and exports. It names one `Files` as its `System.files`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Model
from django_stubs_ext import StrOrPromise

from world.actions.importing import NewSpawn, add_rows, ensure_types
from world.engine import systems
from world.engine.lock import Lock
from world.files.columns import BUILT_IN, Column
from world.files.outline_roles import OutlineRole
from world.files.summaries import Summary
from world.files.text import File
from world.geo.geometry import Place
from world.models import Area, Game
from world.models.purposes import SetUp, purpose_of

PLACE_SUFFIXES = (
    ".kml",
    ".kmz",
    ".gpx",
    ".geojson",
    ".json",
    ".umap",
    ".csv",
    ".tsv",
    ".txt",
    ".xlsx",
    ".xls",
    ".ods",
)

# By the model's field names.
Values = dict[str, Any]


# Where a length of time starts in a whole game's file, if play decides when it really does.
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)


class SetUpRows:
    """For a model whose rows need more than their `purpose` says to travel in a whole game's file."""

    def exported(self, row: Any) -> Values | None:
        """Values to write instead of those that play has changed. None leaves the row out."""
        return {}

    def complete(self, row: Any) -> None:
        """Fills in what the `clone` hook reads besides the set-up. May raise a `ValidationError`."""

    def check(self, game: Game) -> None:
        """Raises a `ValidationError` if the rows, all loaded, do not go together."""


class Preset(NamedTuple):
    label: StrOrPromise
    # For the rows that give none.
    values: Mapping[str, Any]


class PointRole:
    """Points in a file of places that become rows of one model. Only the first three are required."""

    # Its word in `--as`, and in an export's `zonekeeper_role`.
    name: str
    label: StrOrPromise
    model: type[Model]

    # The key whose row's `name` is a point's type. With the position, it tells whether a point is new.
    type_field = ""
    position_fields = ("latitude", "longitude")
    # The column for each field that is imported and exported. A field called `name` needs none.
    columns: Mapping[str, Column] = {}
    # Columns that only `values` has a use for.
    also_reads: tuple[Column, ...] = ()
    presets: Mapping[str, Preset] = {}
    preset_help: StrOrPromise = ""
    # What `--help` calls its rows, if not `name`.
    plural = ""
    # Shown while many are added, if not `label`.
    progress_label: StrOrPromise = ""
    # How the kinds of event begin that redefine its rows. With none, any event has an import checked again.
    outdated_by: tuple[str, ...] = ()
    # Whether its points may lie outside the boundary and in no-go areas.
    anywhere = False
    # Whether a game with no teams ignores a column of them, which in a GM's own file may mean something else.
    may_ignore_teams = False

    @cached_property
    def field_names(self) -> set[str]:
        return {one.name for one in self.model._meta.fields}

    @cached_property
    def type_model(self) -> Any:
        return self.model._meta.get_field(self.type_field).related_model if self.type_field else None

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns.values(), *self.also_reads]

    def values(self, given: Mapping[str, Any], *, preset: str, is_export: bool) -> Values:
        """From one point's settings, which are by column name. `is_export`: the file names the role."""
        values = {name: given[column.name] for name, column in self.columns.items() if column.name in given}
        if preset in self.presets:
            for name, value in self.presets[preset].values.items():
                values.setdefault(name, value)
        return values

    def notes(self, given: Collection[str]) -> Iterable[str]:
        """What a GM should know about a file that has values in these columns."""
        return ()

    def why_not(self, values: Values, game: Game, now: datetime) -> str:
        """Refuses a new point that has passed the fields' validators."""
        return ""

    def check_count(self, game: Game, count: int) -> None:
        """Raises a `ValidationError` if the game cannot take so many more."""

    def moves_by_itself(self, row: Any, place: Place) -> bool:
        """Whether the row leaves this place when an area forbids it, so that a GM need not be told."""
        return False

    def ensure_types(self, lock: Lock, names: set[str]) -> Mapping[str, Any]:
        return ensure_types(lock, self.type_model, names)

    def add(self, lock: Lock, wanted: Sequence[NewSpawn]) -> None:
        """Saves one batch. By default each row is then settled, if its system has timers."""
        rows = []
        for its_type, place, values in wanted:
            position = dict(zip(self.position_fields, place, strict=True))
            typed = {self.type_field: its_type} if self.type_field else {}
            rows.append(self.model(game=lock.game, **position, **typed, **values))
        add_rows(lock, rows)

    def exported(self, row: Any) -> dict[str, Any]:
        """Its settings by column name. Those that are None are left out."""
        values = {column.name: getattr(row, name) for name, column in self.columns.items()}
        return {name: float(one) if isinstance(one, Decimal) else one for name, one in values.items()}

    def problems(self) -> Iterator[str]:
        if missing := [name for name in ("name", "label", "model") if not getattr(self, name, None)]:
            yield f"The role {type(self).__name__} has no {' and no '.join(missing)}."
            return
        who, model = f"The role {self.name!r}", self.model._meta.label
        if not re.fullmatch("[a-z][a-z0-9_-]*", self.name) or self.name in Area.Kind.values:
            yield f"{who} needs another name: one lower-case word that is no kind of area."
        if not isinstance(purpose_of(self.model), SetUp):
            yield f"{who} imports {model}, whose purpose is not SetUp."
        for name in ("game", *self.position_fields, *filter(None, [self.type_field]), *self.columns):
            if name not in self.field_names:
                yield f"{who} needs the field {name!r}, which {model} does not have."
        if self.type_field in self.field_names:
            fields = self.type_model._meta.fields if self.type_model else ()
            if not {"game", "name"} <= {one.name for one in fields}:
                yield f"{who} needs a type_field that is a key to a model with a game and a name."
        for column in self.all_columns:
            if not re.fullmatch("[a-z][a-z0-9_]*", column.name) or column.name in BUILT_IN:
                yield f"{who} cannot have a column called {column.name!r}."


@dataclass(frozen=True, eq=False, kw_only=True)
class Format:
    """Whole files that only one system understands, told apart by their suffixes."""

    # The stem of the file that the page offers for download.
    name: str
    # What `--help` calls the files.
    plural: str
    # Each checks a file without the database, and raises a `ValidationError` with all its problems.
    readers: Mapping[str, Callable[[File], Any]]
    # Called with `game`, `configs` (what the readers returned), `by` and `dry_run`.
    # Unless it is a dry run, the game's lock is held.
    load: Callable[..., Summary]
    writers: Mapping[str, Callable[[Game], bytes]] = field(default_factory=dict)
    # A paragraph for the import page.
    help: StrOrPromise = ""
    # A model that it fills. The page folds the format away in a game that does not use that.
    model: type[Model] | None = None
    # A file of this name in a game's folder is loaded whenever the server starts.
    loaded_at_start: str = ""


@dataclass(frozen=True, eq=False)
class Files:
    places: Sequence[PointRole] = ()
    formats: Sequence[Format] = ()
    set_up: Mapping[type[Model], SetUpRows] = field(default_factory=dict)
    outlines: Sequence[OutlineRole] = ()

    def problems(self) -> Iterable[str]:
        """What is wrong with the declaration, or clashes with another system's."""
        if not all(isinstance(role, PointRole) for role in self.places):
            return ["Each of `places` must be an instance of a PointRole."]
        if not all(isinstance(one, Format) for one in self.formats):
            return ["Each of `formats` must be a Format."]
        if not all(isinstance(role, OutlineRole) for role in self.outlines):
            return ["Each of `outlines` must be an instance of an OutlineRole."]
        return [problem for role in self.places for problem in role.problems()] or list(self._clashes())

    @property
    def _roles(self) -> list[PointRole | OutlineRole]:
        return [*self.places, *self.outlines]

    def _clashes(self) -> Iterator[str]:
        everyone = [self]
        # A system whose files cannot be imported is reported for that.
        with suppress(ImportError):
            everyone += [one for one in systems.parts("files") if isinstance(one, Files) and one is not self]
        roles = [role for one in everyone for role in one._roles if isinstance(role, PointRole | OutlineRole)]
        columns = {column for role in roles for column in role.all_columns}
        for role in self._roles:
            if sum(getattr(other, "name", "") == role.name for other in roles) > 1:
                yield f"Two roles are called {role.name!r}."
            for column in role.all_columns:
                if any(other.name == column.name and other != column for other in columns):
                    yield f"Two different columns are called {column.name!r}. Share one, or rename one."
        formats = [other for one in everyone for other in one.formats if isinstance(other, Format)]
        for own in self.formats:
            taken = {name for one in formats if one is not own for name in (*one.readers, *one.writers)}
            for suffix in dict.fromkeys([*own.readers, *own.writers]):
                if not re.fullmatch(r"\.[a-z0-9]+", suffix):
                    yield f"{suffix!r} is no suffix. Write it like '.toml'."
                elif suffix in taken or suffix in (*PLACE_SUFFIXES, ".zip"):
                    yield f"Another format already has the suffix {suffix}."
