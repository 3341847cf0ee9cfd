from collections.abc import Collection, Iterator

from traders.models import Trader
from traders.rules import REACH_METERS
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector

SUBJECT = "trader"


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    traders = Trader.objects.filter(game_id=game_id)
    for one in traders if ids is None else traders.filter(pk__in=ids):
        looks = {"kind": SUBJECT, "name": one.name, "state": "", "color": "yellow", "tooltip": ""}
        marker = Marker({"id": str(one.pk), **looks, **one.place._asdict(), "radiusMeters": 0})
        key, teams = (SUBJECT, marker.id), frozenset(one.team_ids)
        # The same from near and far. Any sight at all keeps the detector and quests off it.
        yield Thing(key, one.pk, to_vector(one.place), marker, marker, REACH_METERS, teams=teams)


def standing(game_id: int) -> Iterator[tuple[Trader, Place]]:
    return ((one, one.place) for one in Trader.objects.filter(game_id=game_id))
