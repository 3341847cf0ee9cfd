from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from collectibles.models import Room
from world.access.links import is_local_link, public_url, qr_code
from world.models import Game


def door_signs(request: HttpRequest, game: Game) -> HttpResponse:
    signs = []
    for room in Room.objects.filter(game=game):
        code = room.code if room.entry == Room.Entry.CODE else ""
        link = public_url(request, f"{reverse('pda')}#{urlencode({'room': room.number, 'code': code})}")
        signs.append({"room": room, "code": code, "qr": qr_code(link)})
    return render(
        request, "collectibles/door_signs.html", {"signs": signs, "is_local_link": is_local_link(request)}
    )
