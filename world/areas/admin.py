from typing import Any

import shapely
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from shapely.geometry import shape

from world.admin.base import InGameAdmin
from world.admin.forms import ActionForm
from world.admin.media import LEAFLET, map_module, module
from world.admin.places import MapWidget, spawn_places
from world.areas import actions
from world.engine.lock import once_released
from world.geo.ground import GeoJson, Plane, first_corner
from world.models import Area
from world.models.areas import validate_polygon
from world.sessions.current_game import current_game
from world.surfaces.field_map import field_map

MOST_STRANDED_LISTED = 200


def rings_of(geometry: GeoJson) -> list[list[list[float]]]:
    return [
        shapely.get_coordinates(ring).tolist()
        for ring in shapely.get_rings(shapely.get_parts(shape(geometry)))
    ]


def geometry_of(rings: Any) -> GeoJson:
    """A ring inside one other is its hole, and a ring in that hole is an island."""
    if not rings or not isinstance(rings, list):
        raise ValidationError(_("Draw the area on the map, and click its first corner again to finish."))
    outlines = [{"type": "Polygon", "coordinates": [ring]} for ring in rings]
    for outline in outlines:
        validate_polygon(outline)
    plane = Plane(first_corner(outlines[0]))
    flat = [plane.flatten(outline) for outline in outlines]
    around = [[other for other in range(len(flat)) if flat[other].contains_properly(ring)] for ring in flat]
    polygons = [
        [
            ring,
            *(hole for hole, outer in zip(rings, around, strict=True) if {*outer} == {*around[index], index}),
        ]
        for index, ring in enumerate(rings)
        if len(around[index]) % 2 == 0
    ]
    if len(polygons) == 1:
        return {"type": "Polygon", "coordinates": polygons[0]}
    return {"type": "MultiPolygon", "coordinates": polygons}


class AreaForm(ActionForm):
    map = forms.Field(
        label=_("Outline"),
        required=False,
        widget=MapWidget,
        help_text=_(
            "◎ goes to where you are. Click corner after corner, and the first again to finish. Then drag "
            "corners to move them, or click one to remove it. ⬠ starts another outline; inside the first, "
            "that makes a hole."
        ),
    )
    rings = forms.JSONField(label="", widget=forms.HiddenInput, required=False)

    @property
    def media(self) -> forms.Media:
        draw = forms.Media(
            js=["leaflet/draw/leaflet.draw.js"], css={"all": ["leaflet/draw/leaflet.draw.css"]}
        )
        return super().media + LEAFLET + draw + module("areas/area-editor.js")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        area = self.instance
        if area.geometry:
            self.initial["rings"] = rings_of(area.geometry)
        field = field_map(area.game)
        field["areas"] = [other for other in field["areas"] if other["id"] != str(area.pk)]
        self.fields["map"].widget.config = {
            "field": field,
            "neighbours": spawn_places(area.game),
            "previewUrl": reverse("admin:preview-place"),
        }

    def clean(self) -> dict[str, Any]:
        try:
            self.geometry = geometry_of(self.cleaned_data.get("rings"))
            validate_polygon(self.geometry)
        except ValidationError as error:
            self.add_error("map", error)
        return super().clean()


@admin.register(Area)
class AreaAdmin(InGameAdmin[Area]):
    form = AreaForm
    change_list_template = "areas/change_list.html"
    fields = ("kind", "name", "map", "rings")
    list_display = ("__str__", "kind", "size")
    radio_fields = {"kind": admin.HORIZONTAL}

    def get_fields(self, request: HttpRequest, obj: Area | None = None) -> Any:
        return self.fields if not obj or self.has_change_permission(request, obj) else ("kind", "name")

    def list_context(self, request: HttpRequest) -> dict[str, Any]:
        game = current_game(request)
        stranded = actions.stranded_spawns(game)
        links = [
            (
                spawn,
                reverse(f"admin:{spawn._meta.app_label}_{spawn._meta.model_name}_change", args=[spawn.pk]),
            )
            for spawn, _place in stranded[:MOST_STRANDED_LISTED]
        ]
        config = {
            "field": field_map(game),
            "neighbours": spawn_places(game),
            "stranded": [place for _spawn, place in stranded[:MOST_STRANDED_LISTED]],
        }
        return {"stranded": links, "map_config": config, "map_media": map_module("areas/area-overview.js")}

    @admin.display(description=_("size"))
    def size(self, area: Area) -> str:
        return _("%(hectares).2f ha") % {
            "hectares": Plane(first_corner(area.geometry)).flatten(area.geometry).area / 1e4
        }

    def write(self, request: HttpRequest, form: Any, change: bool) -> Area:
        area = actions.save_area(area=form.instance, geometry=form.geometry, **form.values("kind", "name"))
        once_released(lambda: self._warn_of_stranded(request))
        return area

    def _warn_of_stranded(self, request: HttpRequest) -> None:
        if count := len(actions.stranded_spawns(current_game(request))):
            self.message_user(request, _("Spawns now on forbidden ground: %d.") % count, messages.WARNING)

    def remove(self, request: HttpRequest, row: Area) -> None:
        actions.delete_area(area=row)
