"""A game's places as records with the names that the readers know, for every format to write."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import shapely
from shapely.geometry import shape

from game.files.catalogue import catalogue
from game.files.places.teams import TeamNames
from world.files.columns import PHASE, TEAMS
from world.files.roles import PointRole
from world.geo.geometry import Place
from world.geo.ground import GeoJson
from world.models import Game
from world.models.purposes import rows_in_game

Properties = dict[str, str | float | bool]
Ring = list[list[float]]


class PointRecord(NamedTuple):
    place: Place
    properties: Properties


class AreaRecord(NamedTuple):
    # Each polygon is its outer ring and then its holes, longitude first.
    polygons: list[list[Ring]]
    properties: Properties

    @property
    def geometry(self) -> GeoJson:
        if len(self.polygons) == 1:
            return {"type": "Polygon", "coordinates": self.polygons[0]}
        return {"type": "MultiPolygon", "coordinates": self.polygons}

    @property
    def wkt(self) -> str:
        def ring_text(ring: Ring) -> str:
            return "(" + ", ".join(f"{as_text(x)} {as_text(y)}" for x, y in ring) + ")"

        parts = ["(" + ", ".join(map(ring_text, rings)) + ")" for rings in self.polygons]
        return f"POLYGON {parts[0]}" if len(parts) == 1 else f"MULTIPOLYGON ({', '.join(parts)})"


def property_names() -> list[str]:
    return ["zonekeeper_role", "name", "type", *catalogue().exported]


def points(game: Game) -> Iterator[PointRecord]:
    teams = TeamNames(game)
    for role in catalogue().roles.values():
        rows = rows_in_game(role.model, game.pk).order_by(*role.field_names & {"created_at"}, "pk")
        rows = rows.select_related("phase") if PHASE in role.columns.values() else rows
        for row in (rows.select_related(role.type_field) if role.type_field else rows).iterator():
            latitude, longitude = (getattr(row, name) for name in role.position_fields)
            if latitude is not None and longitude is not None:
                yield PointRecord(Place(float(latitude), float(longitude)), _properties(role, row, teams))


def areas(game: Game) -> Iterator[AreaRecord]:
    for area in game.areas.all():
        yield AreaRecord(_polygons(area.geometry), {"zonekeeper_role": area.kind, "name": area.name})
    teams = TeamNames(game)
    for role in catalogue().outline_roles.values():
        for row in () if role.fixed else rows_in_game(role.model, game.pk):
            named: Properties = {"zonekeeper_role": role.name, "name": row.name}
            yield AreaRecord(_polygons(row.geometry), named | _written(role.exported(row), teams))


def _polygons(geometry: GeoJson) -> list[list[Ring]]:
    return [
        [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(polygon)]
        for polygon in shapely.get_parts(shape(geometry))
    ]


def as_text(value: Any) -> str:
    """Numbers in full and with no exponent, which GPX does not allow."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return format(Decimal(repr(value)), "f") if isinstance(value, float) else str(value)


def _properties(role: PointRole, row: Any, teams: TeamNames) -> Properties:
    name = row.name if "name" in role.field_names else ""
    properties: Properties = {"zonekeeper_role": role.name, "name": name}
    if role.type_field and (its_type := getattr(row, role.type_field)):
        properties["type"] = its_type.name
    return properties | _written(role.exported(row), teams)


def _written(settings: dict[str, Any], teams: TeamNames) -> Properties:
    properties: Properties = {}
    if TEAMS.name in settings:
        settings[TEAMS.name] = teams.write(settings[TEAMS.name])
    if phase := settings.get(PHASE.name):
        settings[PHASE.name] = str(phase)
    for column, value in settings.items():
        if value is not None:
            properties[column] = value.isoformat() if isinstance(value, datetime) else value
    return properties
