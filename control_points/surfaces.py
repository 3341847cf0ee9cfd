from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from control_points import queries, views
from control_points.markers import SUBJECT, side_of
from control_points.models import ControlPoint
from world.surfaces.console import Console, Layer, Row, milliseconds, row
from world.surfaces.options import Option
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


def _rows(points: QuerySet[ControlPoint]) -> Iterator[Row]:
    for one in points.select_related("phase", "owner", "capturer"):
        holders = " → ".join(team.name for team in (one.owner, one.capturer) if team)
        yield row(
            one,
            caption=f"{one.name}: {'' if one.owner else '→ '}{holders}" if holders else one.name,
            color=one.owner and one.owner.color,
            outline=one.geometry,
            timerAt=milliseconds(one.timer_at),
            owner=side_of(one.owner),
            capturer=side_of(one.capturer),
            percent=round(100 * one.banked_seconds / one.capture_seconds),
            pointsPerMinute=one.points_per_minute,
            phaseId=one.phase_id and str(one.phase_id),
        )


PAGES = Pages(
    options=(
        Option(
            "control-points",
            _("Control points"),
            _("Places that teams capture and hold for points."),
            models=("control_points.ControlPoint",),
            brings=("teams",),
        ),
    ),
    admin=(Page("check-in/control-points/", views.signs, "control-point-signs"),),
    printouts=(
        Link(_("Signs for control points"), "admin:control-point-signs", lambda game: queries.exist(game.pk)),
    ),
)
CONSOLE = Console(
    layers=(Layer(SUBJECT, ControlPoint, _rows),),
    scripts=("control_points/console.js",),
    unlisted_events=("control_point.changed", "control_point.lost", "control_points.changed"),
)
PDA = Pda(
    scripts=("control_points/points.js", "control_points/sign.js"),
    styles=("control_points/pda.css",),
    when=("hasControlPoints",),
)
