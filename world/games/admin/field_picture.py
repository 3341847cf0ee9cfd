"""The part of a game's form that fits the GM's picture onto the map."""

from typing import Any

import shapely
from django import forms
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.admin.forms import ActionForm
from world.admin.media import map_module
from world.admin.places import MapWidget, show_coordinate, spawn_places
from world.geo.coordinates import CoordinateError, parse_pair
from world.geo.geometry import Place
from world.geo.ground import Plane
from world.surfaces.field_map import field_map

CORNERS = ("top_left", "top_right", "bottom_right", "bottom_left")


class CornerField(forms.CharField):
    def __init__(self, label: Any) -> None:
        super().__init__(label=label, required=False)

    def clean(self, value: Any) -> Place | None:
        try:
            return parse_pair(text) if (text := super().clean(value)) else None
        except CoordinateError as error:
            raise forms.ValidationError(str(error)) from error


class FieldPictureForm(ActionForm):
    together = (CORNERS,)

    map = forms.Field(
        label=_("Fit the picture"),
        required=False,
        widget=MapWidget,
        help_text=_(
            "Find your field, press ▣ to put the picture there, then drag its corners or its middle."
        ),
    )
    top_left = CornerField(_("Top left"))
    top_right = CornerField(_("Top right"))
    bottom_right = CornerField(_("Bottom right"))
    bottom_left = CornerField(_("Bottom left"))

    @property
    def media(self) -> forms.Media:
        return super().media + map_module("games/picture-fitter.js")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        game = self.instance
        for name, corner in zip(CORNERS, game.map_corners, strict=False):
            self.initial[name] = ", ".join(map(show_coordinate, corner))
        if game.pk:
            config = {"field": field_map(game), "neighbours": spawn_places(game)}
            self.fields["map"].widget.config = config | {"previewUrl": reverse("admin:preview-place")}

    def clean(self) -> dict[str, Any]:
        corners = [corner for name in CORNERS if (corner := self.cleaned_data.get(name))]
        if self.cleaned_data.get("map_picture") and not self.errors:
            if len(corners) < len(CORNERS):
                self.add_error("map", _("Place the picture on the map, or type all four corners."))
            elif not _is_plain_quadrilateral(corners):
                self.add_error("map", _("These corners fold or mirror the picture. Check their order."))
        if {*CORNERS} & {*self.changed_data}:
            self.instance.map_corners = [list(corner) for corner in corners]
        return super().clean()


def _is_plain_quadrilateral(corners: list[Place]) -> bool:
    outline = shapely.Polygon([Plane(corners[0]).point(corner) for corner in corners])
    return bool(
        outline.is_valid and not outline.exterior.is_ccw and outline.convex_hull.area < outline.area * 1.0001
    )
