from collections.abc import Collection, Iterator

from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector

from .models import Crate

SIGHT_METERS = 200


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    landed = Crate.objects.filter(game_id=game_id, state=Crate.State.LANDED).select_related("item")
    for crate in landed if ids is None else landed.filter(pk__in=ids):
        looks = {"kind": "crate", "name": crate.item.name, "state": crate.state, "color": "orange"}
        marker = Marker(
            {"id": str(crate.pk), **looks, **crate.place._asdict(), "radiusMeters": 0, "tooltip": ""}
        )
        # The same from near and far, and with a sight, so that the detector leaves it alone.
        yield Thing(("crate", marker.id), crate.item_id, to_vector(crate.place), marker, marker, SIGHT_METERS)


def standing(game_id: int) -> Iterator[tuple[Crate, Place]]:
    for crate in Crate.objects.filter(game_id=game_id).exclude(state=Crate.State.OPENED):
        yield crate, crate.place
