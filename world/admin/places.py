"""Choosing a place: on the map, typed or pasted."""

from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.utils.html import format_html, json_script
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from world.admin.forms import ActionForm
from world.admin.media import map_module
from world.engine.systems import declared
from world.geo.coordinates import Axis, CoordinateError, NotationError, parse_coordinate, parse_pair
from world.geo.geometry import Place
from world.geo.map_links import MAX_LINK_LENGTH
from world.models import Game
from world.surfaces.field_map import field_map

MAX_NEIGHBOURS = 500
AXES: tuple[Axis, Axis] = ("latitude", "longitude")


def read_place(latitude: str, longitude: str) -> Place:
    """Either text may hold the whole pair. Raises `ValidationError`, by axis."""
    values = []
    problems: dict[str, Any] = {}
    for axis, text in zip(AXES, (latitude.strip(), longitude.strip()), strict=True):
        try:
            values.append(parse_coordinate(text, axis))
        except CoordinateError as error:
            try:
                return parse_pair(text)
            except NotationError as cause:
                raise ValidationError({axis: str(cause)}) from cause
            except CoordinateError:
                problems[axis] = str(error) if text else _("Click the map, or type the coordinates.")
    if problems:
        raise ValidationError(problems)
    return Place(*values)


def preview_place(request: HttpRequest) -> JsonResponse:
    """Lets the map follow what is typed, with no second parser in the browser."""
    try:
        place = read_place(request.GET.get("latitude", ""), request.GET.get("longitude", ""))
    except ValidationError as error:
        # Half-typed numbers need no comment, but a short link does.
        advice = {"problem": error.messages[0]} if isinstance(error.__cause__, NotationError) else {}
        return JsonResponse({"place": None, **advice})
    return JsonResponse({"place": place})


def spawn_places(game: Game) -> list[Place]:
    """Some of the game's spawns, drawn faintly for orientation."""
    return [
        place for system in declared() for _row, place in islice(system.standing(game.pk), MAX_NEIGHBOURS)
    ]


def show_coordinate(value: float) -> str:
    return f"{value:.8f}".rstrip("0").rstrip(".")


class MapWidget(forms.Widget):
    """A map that a script of ours brings to life. Its data travels as JSON, which no locale rewrites."""

    config: dict[str, Any] = {}

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html(
            '<div id="id_{}" class="form-map"></div>{}', name, json_script(self.config, "map-config")
        )


class PlaceForm(ActionForm):
    map = forms.Field(label=_("Place"), required=False, widget=MapWidget, help_text=_("Click the map."))
    latitude = forms.CharField(label=_("Latitude"), required=False, max_length=MAX_LINK_LENGTH)
    longitude = forms.CharField(
        label=_("Longitude"),
        required=False,
        max_length=MAX_LINK_LENGTH,
        help_text=_("Or type them, or paste into either box: 50.123, 30.456, UTM, MGRS or a link to a map."),
    )

    # The field whose metres are drawn as a circle around the place.
    radius_field = ""
    place: Place | None = None

    @property
    def media(self) -> forms.Media:
        return super().media + map_module("world/place-picker.js")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if place := self.stored_place():
            self.initial.update(zip(AXES, map(show_coordinate, place), strict=True))
        if self.game and "map" in self.fields:
            self.fields["map"].widget.config = {
                "field": field_map(self.game),
                "neighbours": spawn_places(self.game),
                "radiusField": self.radius_field,
                "previewUrl": reverse("admin:preview-place"),
            }

    def stored_place(self) -> Place | None:
        return None

    def needs_place(self) -> bool:
        return True

    def clean(self) -> dict[str, Any]:
        typed = [self.cleaned_data.pop(axis, "") for axis in AXES]
        if self.needs_place():
            try:
                self.place = read_place(*typed)
            except ValidationError as error:
                self.add_error(None, error)
        return super().clean()
