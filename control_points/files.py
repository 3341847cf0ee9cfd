"""Control points in files of places."""

from datetime import datetime

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from control_points.actions import editing
from control_points.models import ControlPoint
from world.files.columns import PHASE, RADIUS, SECONDS, USES_IN_A_ROW, WAIT_SECONDS, Column, Holds
from world.files.roles import Files, PointRole, SetUpRows, Values
from world.models import Game


class ControlPoints(PointRole):
    name = "control-points"
    label = _("Control points")
    model = ControlPoint
    columns = {
        "radius_meters": RADIUS,
        "capture_seconds": Column("capture_seconds", unit=SECONDS, rare=True),
        "points_per_minute": Column("points_per_minute", rare=True),
        "respawn": Column("is_base", Holds.FLAG, rare=True),
        "wait_seconds": WAIT_SECONDS,
        "uses_in_a_row": USES_IN_A_ROW,
        "phase": PHASE,
    }
    outdated_by = ("control_point.", "phase.")

    def why_not(self, values: Values, game: Game, now: datetime) -> str:
        return "" if values.get("name") else gettext("A control point needs a name.")

    def check_count(self, game: Game, count: int) -> None:
        editing.require_room(game, count)


class PointRows(SetUpRows):
    def check(self, game: Game) -> None:
        editing.require_room(game, 0)


FILES = Files(places=[ControlPoints()], set_up={ControlPoint: PointRows()})
