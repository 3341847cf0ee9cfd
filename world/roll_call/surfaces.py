from django.utils.translation import gettext_lazy as _

from world.engine.panels import PlayerFields
from world.models import PlayerDetails
from world.roll_call import queries, views
from world.surfaces.console import Console
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda

PAGES = Pages(
    admin=(Page("roll-call/", views.roll_call, "roll-call"),),
    reports=(Link(_("Roll call"), "admin:roll-call"),),
)
CONSOLE = Console(
    scripts=("roll_call/console.js",),
    game_fields=lambda game: {"hasDetails": PlayerDetails.objects.filter(player__game=game).exists()},
    unlisted_events=("roll_call.changed", "roll_call.answered"),
)
PDA = Pda(
    scripts=("roll_call/pda.js",), player_fields=PlayerFields(queries.RollCallFields, queries.player_fields)
)
