from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from artifacts.admin.forms import preset_choices
from artifacts.models import Artifact
from artifacts.rules import DEFAULTS
from collectibles.models import Room
from game.console.access import show
from spawns.models import SpawnPoint
from world.access.current_game import current_game
from world.admin.media import map_module
from world.api.auth import runs_games
from world.models import Area, Game


def console(request: HttpRequest) -> HttpResponse:
    """The admin's front page. Someone with no game to watch gets the plain list of sections."""
    if not (getattr(request, "game", None) and runs_games(request.user)):
        return admin.AdminSite.index(admin.site, request)
    return show(
        request,
        "console.html",
        _("Console"),
        presets=_presets(),
        is_empty=_is_empty(current_game(request)),
        media=map_module("console/app.js", "console/console.css"),
    )


def _is_empty(game: Game) -> bool:
    return not any(model.objects.filter(game=game).exists() for model in (Area, Artifact, SpawnPoint, Room))


def _presets() -> list[dict[str, Any]]:
    labels = dict(preset_choices())
    return [
        {
            "name": labels[key],
            "settings": {
                "respawnEnabled": True,
                "respawnDelayMinutes": preset["delay_minutes"],
                "respawnRadiusMeters": preset["radius_meters"],
            },
        }
        for key, preset in DEFAULTS["presets"].items()
    ]
