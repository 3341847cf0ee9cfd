from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from collectibles.models import Room
from world.models import Event, Game
from world.surfaces.console import Console, Layer, Row


def _rows(chosen: QuerySet[Room]) -> Iterator[Row]:
    lying = Count("collectibles", filter=Q(collectibles__available=True))
    for one in chosen.annotate(total=Count("collectibles"), lying=lying):
        place, radius = one.circle or (None, 0)
        stock = f"{one.lying} / {one.total}"
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": "room",
            "place": place,
            "radius": radius,
            "stock": stock,
        }


def _changed(game: Game, events: Sequence[Event]) -> list[Any]:
    numbers = {event.data["room"] for event in events if "room" in event.data}
    return (
        list(Room.objects.filter(game=game, number__in=numbers).values_list("pk", flat=True))
        if numbers
        else []
    )


CONSOLE = Console(
    layers=(Layer("room", Room, _rows, changed=_changed, noun=_("room")),),
    scripts=("collectibles/console.js",),
)
