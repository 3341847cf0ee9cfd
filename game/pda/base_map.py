"""Answers for a game's base map: one tile for the screen, or many for a phone's download."""

import json
import re

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from world.maps import store
from world.maps.grid import Box
from world.models import Game

# Every upload gets a new name.
FOR_EVER = "private, max-age=31536000, immutable"


def answer(request: HttpRequest, game_id: int, name: str) -> HttpResponse:
    key, _slash, part = name.partition("/")
    facts = Game.objects.filter(pk=game_id).values_list("base_map", flat=True).first() or {}
    if key != facts.get("key") or not store.path_of(key).exists():
        raise Http404
    if re.fullmatch("[0-9]{1,2}(/[0-9]{1,8}){2}", part):
        data = store.tile(key, *map(int, part.split("/")))
        # A map has holes, which are no fault to log.
        response = HttpResponse(data, store.media_type(data)) if data else HttpResponse(status=204)
        response["Cache-Control"] = FOR_EVER
        return response
    sides, after = request.GET.get("box", ""), request.GET.get("after", "0")
    if part not in ("size", "pack") or not re.fullmatch("([0-9]{1,8}-){4}[0-9]{1,9}", f"{sides}-{after}"):
        raise Http404
    numbers = [int(number) for number in f"{sides}-{after}".split("-")]
    box = Box(*numbers[:4])
    if part == "size":
        response = JsonResponse({"bytes": store.bytes_within(key, box)})
    else:
        response = HttpResponse(_pack(key, box, numbers[4]), "application/octet-stream")
    # The phone stores the tiles itself, and should not hold them twice.
    response["Cache-Control"] = "no-store"
    return response


def _pack(key: str, box: Box, after: int) -> bytes:
    """Four bytes with the length of a JSON list, the list, then the pictures that it names."""
    tiles = store.pack(key, box, after)
    listed = [
        {"number": number, "name": f"{zoom}/{x}/{y}", "type": store.media_type(data), "size": len(data)}
        for number, zoom, x, y, data in tiles
    ]
    head = json.dumps(listed).encode()
    return b"".join([len(head).to_bytes(4, "big"), head, *(tile[-1] for tile in tiles)])
