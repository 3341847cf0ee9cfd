from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from control_points.actions import editing
from control_points.models import ControlPoint
from world.admin.flaws import FlawsAdmin
from world.admin.places import PlaceForm
from world.admin.unused import without_unused
from world.geo.geometry import Place

CAPTURE = ("radius_meters", "capture_seconds", "points_per_minute", "phase")
RETURN = ("respawn", "wait_seconds", "uses_in_a_row")


class ControlPointForm(PlaceForm):
    radius_field = "radius_meters"

    def stored_place(self) -> Place | None:
        return None if self.instance._state.adding else self.instance.place


@admin.register(ControlPoint)
class ControlPointAdmin(FlawsAdmin[ControlPoint]):
    form = ControlPointForm
    change_list_template = "admin/importable_change_list.html"
    list_display = ("name", "owner", "points_per_minute", "capture_seconds", "respawn")
    list_select_related = ("owner",)
    search_fields = ("name",)

    def get_fieldsets(self, request: Any, obj: ControlPoint | None = None) -> Any:
        folded = () if (obj and obj.respawn) or request.POST.get("respawn") else ("collapse",)
        fieldsets = [
            (None, {"fields": ("name", "map", ("latitude", "longitude"), *CAPTURE)}),
            (_("A place of return"), {"fields": RETURN, "classes": folded}),
        ]
        return without_unused(fieldsets, request.game)

    def write(self, request: HttpRequest, form: Any, change: bool) -> ControlPoint:
        values = form.values("name", *CAPTURE, *RETURN) | form.place._asdict()
        if change:
            return editing.update_point(point=form.instance, **values)
        return editing.create_point(game=form.game, **values)

    def remove(self, request: HttpRequest, row: ControlPoint) -> None:
        editing.delete_point(point=row)
