from collections.abc import Collection, Iterator
from typing import NotRequired

from typing_extensions import TypedDict

from landmarks.models import Landmark
from world.engine.things import Marker, Thing
from world.geo.geometry import to_vector

SUBJECT = "landmark"
# It looks the same from anywhere. Any sight at all keeps the detector and quests off it.
SIGHT_METERS = 10


class LandmarkFields(TypedDict):
    symbol: NotRequired[str]


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    landmarks = Landmark.objects.filter(game_id=game_id)
    for one in landmarks if ids is None else landmarks.filter(pk__in=ids):
        looks = {"kind": SUBJECT, "name": one.name, "state": "", "color": "white", "symbol": one.symbol}
        marker = Marker({"id": str(one.pk), **looks, **one.place._asdict(), "radiusMeters": 0, "tooltip": ""})
        key, teams = (SUBJECT, marker.id), frozenset(one.team_ids)
        yield Thing(key, one.pk, to_vector(one.place), marker, marker, SIGHT_METERS, teams=teams)
