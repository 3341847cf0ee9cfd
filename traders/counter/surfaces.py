from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from traders.counter.fields import RIGHT, is_staffed
from traders.models import traders_of
from world.access.roles import needs
from world.models import Game
from world.surfaces.pages import Page, Pages
from world.surfaces.pda import Pda
from world.surfaces.views import show


@needs(RIGHT)
def counter(request: HttpRequest, game: Game) -> HttpResponse:
    context = {"traders": traders_of(game), "is_staffed": is_staffed(game)}
    return show(request, "traders/counter.html", _("Play a trader"), **context)


PAGES = Pages(admin=(Page("counter/", counter, "counter"),))
PDA = Pda(scripts=("traders/offer.js",), when=("hasTraders", "hasCounter"))
