"""The page on which a GM uploads the game's base map."""

import uuid
from functools import partial

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from world.admin.base import actor
from world.admin.media import map_module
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
        return _take_piece(request, game)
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


def _take_piece(request: HttpRequest, game: Game) -> HttpResponse:
    try:
        path = uploads.place_for(game.pk, request.GET.get("ticket", ""))
        uploads.write(path, int(request.GET["offset"]), iter(partial(request.read, 2**16), b""))
    except ValueError:
        return JsonResponse({"message": uploads.broken_off()}, status=422)
    except ValidationError as error:
        return JsonResponse({"message": error.messages[0]}, status=422)
    return HttpResponse(status=204)


def _change(request: HttpRequest, game: Game) -> str:
    if "remove" in request.POST:
        base_maps.remove_base_map(game=game, by=actor(request))
        return _("The base map was removed.")
    whole = request.FILES.get("file")
    path = uploads.place_for(game.pk, uuid.uuid4().hex if whole else request.POST.get("ticket", ""))
    name = (whole.name if whole else request.POST.get("name")) or ""
    name = "".join(filter(str.isprintable, name))
    try:
        if whole:
            uploads.write(path, 0, whole.chunks())
        elif not path.exists() or str(path.stat().st_size) != request.POST.get("size"):
            raise ValidationError(uploads.broken_off())
        base_maps.set_base_map(game=game, source=path, name=name, by=actor(request))
    except ValidationError as error:
        raise ValidationError(f"{name}: {error.messages[0]}") from error
    finally:
        path.unlink(missing_ok=True)
    return _("The base map is now %(name)s.") % {"name": name}
