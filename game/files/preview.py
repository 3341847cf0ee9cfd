"""What the import page shows before anything is written, even of files that cannot be imported yet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Any, NamedTuple

import shapely
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from shapely.geometry import shape

from game.files import formats
from game.files.configs import load_all
from game.files.offers import Offers
from game.files.places.collector import label
from game.files.places.columns import looks_like_position
from game.files.places.found import Found, ReadOptions
from game.files.places.planning import MAX_PROBLEMS, Plan
from game.files.places.planning_choices import AreaRole, Choices
from game.files.places.planning_layers import Layer, layers_in, likely_choices
from game.files.places.readers import ColumnsNeeded, read_places
from game.files.places.vocabulary import SKIP, role_of
from world.engine.progress import Progress
from world.files.summaries import Outcome, Reading, Summary
from world.files.text import File
from world.models import Area, Game
from world.surfaces.field_map import field_map

MAX_DOTS = 2000
MAX_CORNERS = 20_000
EXAMPLES = 3


class Picker(NamedTuple):
    title: str
    examples: list[str]
    role: str


@dataclass
class Preview:
    summary: Summary = field(default_factory=Summary)
    problems: list[str] = field(default_factory=list)
    map: dict[str, Any] | None = None
    columns: list[str] = field(default_factory=list)
    headings: Sequence[str] = ()
    sample: Sequence[Sequence[str]] = ()
    # Whether the table cannot be read until the GM says what its columns hold.
    needs_columns: bool = False
    # How many rows stand in the way, if the rest could be imported without them.
    skippable: int = 0
    layers: list[Layer] = field(default_factory=list)
    # Also of files that have problems, which a wrong encoding can cause.
    readings: list[Reading] = field(default_factory=list)

    @property
    def pickers(self) -> list[Picker]:
        return [Picker(self._title(at), self._examples(at), role) for at, role in enumerate(self.columns)]

    def _title(self, at: int) -> str:
        return label("".join(self.headings[at : at + 1])) or _("Column %(number)s") % {"number": at + 1}

    def _examples(self, at: int) -> list[str]:
        return [label(row[at]) for row in self.sample if at < len(row) and row[at]][:EXAMPLES]


def preview(game: Game, files: Sequence[File], choices: Choices, progress: Progress) -> Preview:
    shown = Preview(columns=list(choices.columns))
    try:
        if any(formats.is_whole_game(file.name) for file in files):
            shown.summary = formats.import_files(game, files, choices, by="", dry_run=True, progress=progress)
            return shown
        # Reading on past bad rows gives the map, the columns and every error at once.
        lenient = replace(choices, skip_bad_rows=True)
        configs, places = formats.read_files(game, files, lenient, progress)
        shown.layers = layers_in(places.values())
        shown.readings = [config.reading for config in configs if config.reading]
        if places:
            plan = Plan(game, places, lenient, progress)
            shown.readings += plan.summary.readings
            tables = {tuple(found.columns) for found in places.values() if found.columns}
            if len(tables) == 1:
                table = next(found for found in places.values() if found.columns)
                shown.columns, shown.headings, shown.sample = table.columns, table.headings, table.sample
            shown.map = _map(plan, list(places.values()))
            plan.require_valid()
            shown.summary = plan.summary
        if configs:
            shown.summary.include(load_all(game, configs, dry_run=True))
        if not choices.skip_bad_rows:
            _refuse_bad_rows(shown)
    except ValidationError as error:
        shown.problems, shown.summary = error.messages, Summary()
        if isinstance(error, ColumnsNeeded):
            _ask_for_columns(shown, error.sample)
    return shown


def _refuse_bad_rows(shown: Preview) -> None:
    if rows := shown.summary.entries.get(Outcome.SKIPPED):
        shown.skippable = len(rows) if shown.summary.changes_anything else 0
        problems = [f"{row.file}, {row.what}" for row in rows[:MAX_PROBLEMS]]
        if len(rows) > MAX_PROBLEMS:
            problems.append(_("and %(count)s more problems") % {"count": len(rows) - MAX_PROBLEMS})
        raise ValidationError(problems)


def _ask_for_columns(shown: Preview, rows: list[list[str]]) -> None:
    width = max(map(len, rows), default=0)
    # A title above the table fills only one cell.
    rows = list(dropwhile(lambda row: sum(map(bool, row)) < 2, rows)) or rows
    if rows and not any(map(looks_like_position, rows[0])):
        shown.headings, *rows = rows
    shown.needs_columns, shown.sample = True, rows
    shown.columns = shown.columns or [role_of(heading)[0] for heading in shown.headings]
    shown.columns += [SKIP] * (width - len(shown.columns))


def _map(plan: Plan, files: list[Found]) -> dict[str, Any]:
    added = [spawn.point.place for spawns in plan.new_spawns.values() for spawn in spawns]
    coloured = {*added, *plan.refused}
    other = [point.place for found in files for point in found.points if point.place not in coloured]
    dots = {"added": added, "refused": plan.refused, "other": other}
    outlines, corners = [], 0
    for geometry in plan.outlines:
        corners += shapely.get_num_coordinates(shape(geometry))
        if corners > MAX_CORNERS:
            break
        outlines.append(geometry)
    return {
        **{name: places[:: math.ceil(len(places) / MAX_DOTS) or 1] for name, places in dots.items()},
        "outlines": outlines,
        "field": field_map(plan.game),
        "thinned": bool(corners > MAX_CORNERS or max(map(len, dots.values())) > MAX_DOTS),
    }


def first_choices(game: Game, files: list[File], choices: Choices) -> Choices:
    """What to offer first for places that do not say what they are. The GM sees it before confirming."""
    read, point_role = [], Offers(game).point_role
    options = ReadOptions(encoding=choices.encoding, skip_bad_rows=True)
    for file in files:
        if formats.is_place_file(file.name):
            try:
                read.append(read_places(file.name, file.content, options))
            except ColumnsNeeded:
                # A choice would filter the other files, which may be exports.
                choices = replace(choices, role=point_role) if len(files) == 1 else choices
            except ValidationError:
                continue
    layers = likely_choices(layers_in(read), point_role)
    choices = replace(choices, layers=layers)
    for found in read:
        if any(choices.role_of(point) == "" for point in found.points):
            return replace(choices, role=point_role)
        if any(choices.role_of(shape) == "" for shape in found.shapes):
            has_boundary = game.areas.filter(kind=Area.Kind.BOUNDARY).exists()
            has_boundary |= any(one.role == AreaRole.BOUNDARY for one in layers.values())
            return replace(choices, role=(AreaRole.NO_GO if has_boundary else AreaRole.BOUNDARY).value)
    return choices
