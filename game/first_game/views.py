"""One short form, from which a new GM lands on their game's checklist."""

from itertools import count
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from game.first_game.kinds import KINDS, create_game_of
from world.admin.base import actor
from world.admin.forms import LocalTimeField
from world.admin.media import map_module, module
from world.admin.places import MapWidget, read_place
from world.geo.map_links import MAX_LINK_LENGTH
from world.models import Game
from world.models.games import machine_time_zone, time_zone_names
from world.sessions.current_game import SESSION_KEY
from world.sessions.game_links import PARAMETER
from world.surfaces.field_map import empty_map
from world.surfaces.views import show

SETTINGS = ("name", "starts_at", "ends_at", "time_zone", "emergency_phone")


class NewGameForm(forms.ModelForm[Game]):
    kind = forms.ChoiceField(choices=[(key, key) for key in KINDS], initial="hunt")
    starts_at = LocalTimeField(
        label=_("Event start"), required=False, help_text=_("Empty: play is open now.")
    )
    ends_at = LocalTimeField(label=_("Event end"), required=False)
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        initial=machine_time_zone,
        choices=lambda: [(name, name) for name in time_zone_names()],
    )
    map = forms.Field(
        label=_("Where is it?"),
        required=False,
        widget=MapWidget,
        help_text=_(
            "Click the map, press ◎ if you are there, or paste coordinates or a link to a map below."
        ),
    )
    latitude = forms.CharField(label=_("Latitude"), required=False, max_length=MAX_LINK_LENGTH)
    longitude = forms.CharField(label=_("Longitude"), required=False, max_length=MAX_LINK_LENGTH)

    class Meta:
        model = Game
        fields = SETTINGS

    @property
    def media(self) -> forms.Media:
        return map_module("world/place-picker.js") + module("first_game/time-zone.js")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["map"].widget.config = {
            "field": empty_map(),
            "neighbours": [],
            "radiusField": "",
            "previewUrl": reverse("admin:preview-place"),
        }

    def full_clean(self) -> None:
        """The times on this form are in the zone on this form."""
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in time_zone_names() else timezone.get_current_timezone()):
            super().full_clean()

    def clean(self) -> dict[str, Any]:
        data, typed = (
            self.cleaned_data,
            [self.cleaned_data.get(axis, "") for axis in ("latitude", "longitude")],
        )
        if data.get("ends_at") and data["ends_at"] <= timezone.now():
            self.add_error("ends_at", _("That time has passed."))
        try:
            data["center_latitude"], data["center_longitude"] = (
                read_place(*typed) if any(typed) else (None, None)
            )
        except ValidationError as error:
            self.add_error(None, error)
        return data


def _free_slug(name: str) -> str:
    stem = slugify(name)[:40].strip("-") or "game"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Game.objects.filter(slug=slug).exists())


def new_game(request: HttpRequest) -> HttpResponse:
    if not (request.user.is_authenticated and request.user.has_perm("world.add_game")):
        raise PermissionDenied
    form = NewGameForm(request.POST or None)
    if not form.is_valid():
        return show(
            request, "first_game/new_game.html", _("New game"), form=form, kinds=KINDS, media=form.media
        )
    data = form.cleaned_data
    settings = {name: data[name] for name in (*SETTINGS, "center_latitude", "center_longitude")}
    game = create_game_of(KINDS[data["kind"]], slug=_free_slug(data["name"]), by=actor(request), **settings)
    if not request.user.is_superuser:
        game.masters.add(request.user)
    request.session[SESSION_KEY] = game.pk
    if game.is_early(timezone.now()):
        text = _("To try the game before its start, tick Practice mode in the game's settings.")
        messages.info(request, text)
    return redirect(f"{reverse('admin:index')}?{PARAMETER}={game.slug}")
