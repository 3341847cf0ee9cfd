from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from traders.models import traders_of
from traders.snapshot import RIGHT, is_staffed
from world.access.roles import needs
from world.models import Game
from world.surfaces.views import show


@needs(RIGHT)
def counter(request: HttpRequest, game: Game) -> HttpResponse:
    context = {"traders": traders_of(game), "is_staffed": is_staffed(game)}
    return show(request, "traders/counter.html", _("Play a trader"), **context)
