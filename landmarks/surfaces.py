from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from landmarks.markers import SUBJECT
from landmarks.models import Landmark
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.options import Option
from world.surfaces.pages import Pages
from world.surfaces.pda import Pda


def _rows(landmarks: QuerySet[Landmark]) -> Iterator[Row]:
    return (row(one, caption=one.name, teamIds=one.team_ids) for one in landmarks)


CONSOLE = Console(layers=(Layer(SUBJECT, Landmark, _rows),), scripts=("landmarks/console.js",))
PDA = Pda(scripts=("landmarks/pda.js",), styles=("landmarks/pda.css",))
PAGES = Pages(
    options=(
        Option(
            "landmarks",
            _("Landmarks"),
            _("Named places on the map, such as first aid or the car park."),
            models=("landmarks.Landmark",),
        ),
    )
)
