from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from collectibles.actions import visiting
from collectibles.models import Room
from collectibles.snapshot import RoomPanel
from collectibles.views import door_signs
from world.models import Event, Game
from world.surfaces.console import Console, Layer, Row
from world.surfaces.options import Option
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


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

PDA = Pda(
    scripts=("collectibles/pda.js",),
    styles=("collectibles/plan.css", "collectibles/pda.css"),
    tabs=("collectibles/pda_tab.html",),
    views=("collectibles/pda_view.html",),
    panel=RoomPanel,
    follow_fix=lambda player, fix: visiting.leave_if_outside(player=player, fix=fix),
    sweeping_subjects=("room",),
)

PAGES = Pages(
    options=(
        Option(
            "rooms",
            _("Rooms"),
            _("Indoor rooms with items to take, which need no GPS."),
            models=(
                "collectibles.Room",
                "collectibles.Collectible",
                "collectibles.CollectibleItem",
                "collectibles.EvolutionRule",
            ),
        ),
    ),
    admin=(Page("check-in/door-signs/", door_signs, "door-signs"),),
    printouts=(Link(_("Door signs for the rooms"), "admin:door-signs"),),
)
