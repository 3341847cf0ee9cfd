from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from control_points.queries import points_in
from world.access.links import is_local_link, public_url, qr_code
from world.models import Game


def signs(request: HttpRequest, game: Game) -> HttpResponse:
    link = public_url(request, f"{reverse('pda')}#point=")
    sheets = [(point, qr_code(link + point.sign_code)) for point in points_in(game.pk)]
    context = {"sheets": sheets, "is_local_link": is_local_link(request)}
    return render(request, "control_points/signs.html", context)
