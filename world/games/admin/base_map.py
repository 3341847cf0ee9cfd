"""The page on which a GM uploads the game's base map."""

import uuid

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from world.admin.base import actor
from world.admin.media import map_module
from world.files import pieces
from world.games.actions import base_maps
from world.maps import store, uploads
from world.models import Game
from world.sessions.current_game import current_game
from world.surfaces.field_map import download_box, field_map


def base_map_page(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("world.change_game"):
        raise PermissionDenied
    game, problems = current_game(request), []
    if request.method == "POST" and "offset" in request.GET:
        return pieces.take(request, game.pk, uploads.MAX_BYTES, uploads.too_large())
    if request.method == "POST":
        try:
            messages.success(request, _change(request, game))
            return redirect("admin:base-map")
        except ValidationError as error:
            problems = error.messages
    key = game.base_map.get("key")
    is_there = key and store.path_of(key).exists()
    context = {
        **admin.site.each_context(request),
        "title": _("Base map"),
        "game": game,
        "problems": problems,
        "is_lost": key and not is_there,
        "download_bytes": store.bytes_within(key, download_box(list(game.areas.all()))) if is_there else 0,
        "media": map_module("games/base-map-page.js", "games/base-map-page.css"),
        "config": {"field": field_map(game), "maxBytes": uploads.MAX_BYTES, "tooLarge": uploads.too_large()},
    }
    return render(request, "games/base_map.html", context)


def _change(request: HttpRequest, game: Game) -> str:
    if "remove" in request.POST:
        base_maps.remove_base_map(game=game, by=actor(request))
        return _("The base map was removed.")
    whole = request.FILES.get("file")
    path = pieces.place_for(game.pk, uuid.uuid4().hex if whole else request.POST.get("ticket", ""))
    name = (whole.name if whole else request.POST.get("name")) or ""
    name = "".join(filter(str.isprintable, name))
    try:
        if whole:
            pieces.write(path, 0, whole.chunks(), uploads.MAX_BYTES, uploads.too_large())
        else:
            pieces.require_whole(path, request.POST.get("size"))
        base_maps.set_base_map(game=game, source=path, name=name, by=actor(request))
    except ValidationError as error:
        raise ValidationError(f"{name}: {error.messages[0]}") from error
    finally:
        path.unlink(missing_ok=True)
    return _("The base map is now %(name)s.") % {"name": name}
