"""A game's places as records with the names that the readers know, for every format to write."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import shapely
from shapely.geometry import shape

from artifacts.models import Artifact, Timing
from game.files.places.planning_choices import Role
from spawns.models import SpawnPoint
from world.geo.geometry import Place
from world.geo.ground import GeoJson
from world.models import Game

Properties = dict[str, str | int | bool]
Ring = list[list[float]]

PROPERTIES = (
    "zonekeeper_role",
    "name",
    "type",
    "delay",
    "radius",
    "respawn_enabled",
    "max_respawns",
    "starts_at",
    "expires_at",
    "respawn_seconds",
    "respawn_jitter_seconds",
    "played_by_actor",
    "enabled",
)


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


def points(game: Game) -> Iterator[PointRecord]:
    order = ("created_at", "id")
    artifacts = Artifact.objects.filter(game=game).select_related("defined_type")
    for artifact in artifacts.order_by(*order).iterator():
        properties: Properties = {
            "zonekeeper_role": Role.ARTIFACTS.value,
            "name": artifact.name,
            "type": artifact.defined_type.name,
            "delay": artifact.respawn_delay_minutes,
            "radius": artifact.respawn_radius_meters,
            "respawn_enabled": artifact.respawn_enabled,
        }
        if artifact.max_respawns is not None:
            properties["max_respawns"] = artifact.max_respawns
        yield PointRecord(artifact.origin, properties | _times(artifact))
    for point in SpawnPoint.objects.filter(game=game).select_related("template").order_by(*order).iterator():
        properties = {
            "zonekeeper_role": Role.NPCS.value,
            "name": point.name,
            "type": point.template.name,
            "respawn_seconds": point.respawn_seconds,
            "respawn_jitter_seconds": point.respawn_jitter_seconds,
            "played_by_actor": point.played_by_actor,
            "enabled": point.enabled,
        }
        yield PointRecord(point.place, properties)


def areas(game: Game) -> Iterator[AreaRecord]:
    for area in game.areas.all():
        polygons = [
            [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(polygon)]
            for polygon in shapely.get_parts(shape(area.geometry))
        ]
        yield AreaRecord(polygons, {"zonekeeper_role": area.kind, "name": area.name})


def as_text(value: Any) -> str:
    """Numbers in full and with no exponent, which GPX does not allow."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return format(Decimal(repr(value)), "f") if isinstance(value, float) else str(value)


def _times(artifact: Artifact) -> Properties:
    if artifact.timing == Timing.EVENT:
        return {}
    if artifact.expires_at is None:
        return {"starts_at": artifact.starts_at.isoformat()}
    # An artifact can be ended at a time before its start, but a new one cannot be made so.
    start = artifact.starts_at
    if start >= artifact.expires_at:
        start = artifact.expires_at - timedelta(seconds=1)
    return {"starts_at": start.isoformat(), "expires_at": artifact.expires_at.isoformat()}
