from collections.abc import Iterator

from django.db.models import QuerySet

from landmarks.markers import SUBJECT
from landmarks.models import Landmark
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.pda import Pda


def _rows(landmarks: QuerySet[Landmark]) -> Iterator[Row]:
    return (row(one, caption=one.name, teamIds=one.team_ids) for one in landmarks)


CONSOLE = Console(layers=(Layer(SUBJECT, Landmark, _rows),), scripts=("landmarks/console.js",))
PDA = Pda(scripts=("landmarks/pda.js",), styles=("landmarks/pda.css",))
