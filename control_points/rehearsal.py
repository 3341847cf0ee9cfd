"""Fights are not played. The report says what the points are worth, and which cannot be reached."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from control_points.models import ControlPoint
from world.rehearsal.part import Part
from world.rehearsal.script import Script


def _notes(script: Script, points: list[ControlPoint]) -> Iterator[str]:
    for point in points:
        span = script.span_of(point) & (0, script.seconds)
        most = int(max(span.ends - span.begins - point.capture_seconds, 0) * point.points_per_minute / 60)
        if script.can_walk_to(point.place, point.radius_meters):
            text = _("The control point %(name)s is worth at most %(most)d points. Fights are not rehearsed.")
        else:
            text = _("Nobody can reach the control point %(name)s.")
        yield text % {"name": point.name, "most": most}


PART = Part(read=lambda script: list(ControlPoint.objects.filter(game=script.game)), notes=_notes)
