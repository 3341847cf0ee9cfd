from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from world.access.roles import RUN, needs
from world.models import Game
from world.surfaces.views import show


@needs(RUN)
def roll_call(request: HttpRequest, game: Game) -> HttpResponse:
    return show(request, "roll_call/roll_call.html", _("Roll call"), zone=game.time_zone)
