"""What the import page shows before anything is written, even of files that cannot be imported yet."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import shapely
from django.core.exceptions import ValidationError
from shapely.geometry import shape

from game.files import formats
from game.files.catalogue import catalogue
from game.files.configs import load_all
from game.files.places.found import Found, ReadOptions
from game.files.places.planning import Plan
from game.files.places.planning_choices import AreaRole, Choices
from game.files.places.planning_layers import Layer, layers_in, likely_choices
from game.files.places.readers import ColumnsNeeded, read_places
from game.files.places.vocabulary import SKIP
from world.engine.progress import Progress
from world.files.summaries import Reading, Summary
from world.files.text import File
from world.models import Area, Game
from world.surfaces.field_map import field_map

MAX_DOTS = 2000
MAX_CORNERS = 20_000


@dataclass
class Preview:
    summary: Summary = field(default_factory=Summary)
    problems: list[str] = field(default_factory=list)
    map: dict[str, Any] | None = None
    columns: list[str] = field(default_factory=list)
    sample: Sequence[Sequence[str]] = ()
    layers: list[Layer] = field(default_factory=list)
    # Also of files that have problems, which a wrong encoding can cause.
    readings: list[Reading] = field(default_factory=list)


def preview(game: Game, files: Sequence[File], choices: Choices, progress: Progress) -> Preview:
    shown = Preview(columns=list(choices.columns))
    try:
        if any(formats.is_whole_game(file.name) for file in files):
            shown.summary = formats.import_files(game, files, choices, by="", dry_run=True, progress=progress)
            return shown
        configs, places = formats.read_files(game, files, choices, progress)
        shown.layers = layers_in(places.values())
        shown.readings = [config.reading for config in configs if config.reading]
        if places:
            plan = Plan(game, places, choices, progress)
            shown.readings += plan.summary.readings
            tables = {tuple(found.columns) for found in places.values() if found.columns}
            if len(tables) == 1:
                shown.columns = list(tables.pop())
            shown.map = _map(plan, list(places.values()))
            plan.require_valid()
            shown.summary = plan.summary
        if configs:
            shown.summary.include(load_all(game, configs, dry_run=True))
    except ValidationError as error:
        shown.problems, shown.summary = error.messages, Summary()
        if isinstance(error, ColumnsNeeded):
            shown.sample = error.sample
            shown.columns += [SKIP] * (max(map(len, error.sample), default=0) - len(shown.columns))
    return shown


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
    read = []
    for file in files:
        if formats.is_place_file(file.name):
            with suppress(ValidationError):
                read.append(read_places(file.name, file.content, ReadOptions(encoding=choices.encoding)))
    point_role = next(iter(catalogue().roles), "")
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
