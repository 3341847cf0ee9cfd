from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from hazards.models import Hazard
from world.access.links import is_local_link, public_url, qr_code
from world.models import Game


def places_with_signs(game: Game) -> QuerySet[Hazard]:
    return Hazard.objects.filter(game=game).exclude(kind=Hazard.Kind.ANOMALY)


def signs(request: HttpRequest, game: Game) -> HttpResponse:
    def qr_of(place: Hazard) -> str:
        # With `of`, a PDA that has no signal knows which place it is.
        scanned = urlencode({"sign": place.sign_code, "of": place.pk})
        return qr_code(public_url(request, f"{reverse('pda')}#{scanned}"))

    sheets = [(place, qr_of(place)) for place in places_with_signs(game)]
    return render(request, "hazards/signs.html", {"sheets": sheets, "is_local_link": is_local_link(request)})
