from collections.abc import Collection, Iterator
from typing import NotRequired

from django.db.models import QuerySet
from django.utils import timezone
from typing_extensions import TypedDict

from control_points.models import ControlPoint
from control_points.queries import points_in
from world.db.compiled import compiled
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector
from world.models import Team

SUBJECT = "control_point"
# It looks the same from anywhere. Any sight at all keeps the detector and quests off it.
SIGHT_METERS = 10


class Side(TypedDict):
    id: str
    name: str
    color: str


class PointFields(TypedDict):
    ownerTeamId: NotRequired[str | None]
    ownerName: NotRequired[str | None]
    contested: NotRequired[bool]
    capturer: NotRequired[Side | None]
    captureSeconds: NotRequired[int]
    # Null while the progress stands, at `progressSeconds`.
    capturesAt: NotRequired[str | None]
    progressSeconds: NotRequired[float]
    pointsPerMinute: NotRequired[int]
    respawn: NotRequired[bool]


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    for point in _points(game_id):
        if point.is_in_play and (ids is None or str(point.pk) in ids):
            marker = marker_of(point)
            yield Thing((SUBJECT, marker.id), point.pk, to_vector(point.place), marker, marker, SIGHT_METERS)


@compiled
def _points(game_id: int) -> QuerySet[ControlPoint]:
    return points_in(game_id)


def standing(game_id: int) -> Iterator[tuple[ControlPoint, Place]]:
    return ((point, point.place) for point in ControlPoint.objects.filter(game_id=game_id))


def side_of(team: Team | None) -> Side | None:
    return {"id": str(team.pk), "name": team.name, "color": team.color} if team else None


def marker_of(point: ControlPoint) -> Marker:
    owner, stopped_at = point.owner, point.game.standing_since(timezone.now())
    captures_at = None if stopped_at else point.captures_at
    own: PointFields = {
        "ownerTeamId": str(owner.pk) if owner else None,
        "ownerName": owner.name if owner else None,
        "contested": point.contested,
        "capturer": side_of(point.capturer),
        "captureSeconds": point.capture_seconds,
        "capturesAt": captures_at.isoformat() if captures_at else None,
        "progressSeconds": round(
            point.progress_seconds(stopped_at) if stopped_at else point.banked_seconds, 1
        ),
        "pointsPerMinute": point.points_per_minute,
        "respawn": point.respawn,
    }
    looks = {
        "kind": SUBJECT,
        "name": point.name,
        "state": point.state,
        "color": owner.color if owner else "white",
    }
    place = {**point.place._asdict(), "radiusMeters": point.radius_meters}
    return Marker({"id": str(point.pk), **looks, **place, "tooltip": "", **own})
