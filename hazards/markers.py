"""The hazards that players may know of. Of the hidden ones, only anomalies show, and only to a detector."""

from collections.abc import Collection, Iterator
from typing import Any, NotRequired

from django.db.models import Q
from typing_extensions import TypedDict

from hazards.models import Hazard
from world.engine.things import Marker, Thing
from world.geo.geometry import to_vector

SUBJECT = "hazard"
# It looks the same from anywhere. Any sight at all keeps the detector and quests off it.
SIGHT_METERS = 10
COLORS = {"anomaly": "red", "shelter": "blue", "base": "green"}


class HazardFields(TypedDict):
    hazardKind: NotRequired[str]
    geometry: NotRequired[dict[str, Any]]
    anomalyType: NotRequired[str]
    # On a hidden anomaly, which the player's detector shows.
    detected: NotRequired[bool]
    dosePerMinute: NotRequired[int]
    waitSeconds: NotRequired[int]


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    hazards = Hazard.objects.filter(Q(visible=True) | Q(kind=Hazard.Kind.ANOMALY), game_id=game_id)
    for one in hazards if ids is None else hazards.filter(pk__in=ids):
        marker, teams = _marker(one), frozenset(one.team_ids)
        key = (SUBJECT, marker.id)
        if one.visible:
            yield Thing(key, one.pk, to_vector(one.place), marker, marker, SIGHT_METERS, teams=teams)
        else:
            yield Thing(key, one.pk, near=marker, sight_meters=0, teams=teams, meters_from=one.meters_from)


def _marker(hazard: Hazard) -> Marker:
    own: HazardFields = {"hazardKind": hazard.kind, "geometry": hazard.geometry}
    if hazard.kind == Hazard.Kind.ANOMALY:
        own["dosePerMinute"] = hazard.dose_per_minute
        if hazard.anomaly_type:
            own["anomalyType"] = hazard.anomaly_type
        if not hazard.visible:
            own["detected"] = True
    elif hazard.kind == Hazard.Kind.BASE:
        own["waitSeconds"] = hazard.wait_seconds
    looks = {"kind": SUBJECT, "name": hazard.name, "state": "", "color": COLORS[hazard.kind], "tooltip": ""}
    return Marker({"id": str(hazard.pk), **looks, **hazard.place._asdict(), "radiusMeters": 0, **own})
