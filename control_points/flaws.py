from collections.abc import Iterator
from itertools import combinations

from django.utils.translation import gettext as _

from control_points.models import ControlPoint
from world.engine.flaws import Flaw
from world.geo.geometry import distance
from world.models import Game


def flaws(game: Game) -> Iterator[Flaw]:
    points = list(ControlPoint.objects.filter(game=game))
    if points and game.teams.count() < 2:
        yield Flaw(_("Only teams can capture control points, and this game has fewer than two."), points)
    for one, other in combinations(points, 2):
        meet = one.phase_id == other.phase_id or None in (one.phase_id, other.phase_id)
        if meet and distance(one.place, other.place) < one.radius_meters + other.radius_meters:
            text = _(
                "The control points %(one)s and %(other)s overlap, so one player can capture both at once."
            )
            yield Flaw(text % {"one": one, "other": other}, (one, other))
