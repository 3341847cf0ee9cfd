"""Every call for help, for an incident report."""

from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from alerts.api import position_of, with_positions
from alerts.models import Alert
from world.access.roles import LOOK, needs
from world.models import Game
from world.surfaces.views import show, spreadsheet

TITLE = _("Calls for help")
WITHDRAWN = _("Withdrawn by the player")
HEADINGS = (
    _("Player"),
    _("Called"),
    _("What they wrote"),
    _("Latitude"),
    _("Longitude"),
    _("Taken at"),
    _("Taken by"),
    _("Closed at"),
    _("Closed by"),
)


def calls_of(game: Game) -> QuerySet[Alert]:
    return with_positions(Alert.objects.filter(game=game, kind=Alert.Kind.SOS))


def course_of(call: Alert) -> list[tuple[datetime, str]]:
    """What happened, in order."""
    steps = [(one.at, f"“{one.text}”") for one in call.updates.all()]
    if call.taken_at:
        steps.append((call.taken_at, _("Taken by %(name)s") % {"name": call.taken_by}))
    if call.closed_at:
        closing = _("Closed by %(name)s") % {"name": call.closed_by}
        steps.append((call.closed_at, str(WITHDRAWN) if call.is_over else closing))
    return sorted(steps, key=lambda step: step[0])


@needs(LOOK)
def calls_page(request: HttpRequest, game: Game) -> HttpResponse:
    calls = [(call, course_of(call), position_of(call)) for call in calls_of(game)]
    return show(request, "alerts/calls.html", TITLE, calls=calls, zone=game.zone)


@needs(LOOK)
def calls_csv(request: HttpRequest, game: Game) -> HttpResponse:
    def local(moment: datetime | None) -> str:
        return moment.astimezone(game.zone).isoformat(timespec="seconds") if moment else ""

    def cells(call: Alert) -> list[object]:
        position = position_of(call)
        return [
            call.player.name,
            local(call.raised_at),
            "\n".join(f"{local(one.at)} {one.text}" for one in call.updates.all()),
            position and position.latitude,
            position and position.longitude,
            local(call.taken_at),
            call.taken_by,
            local(call.closed_at),
            str(WITHDRAWN) if call.is_over else call.closed_by,
        ]

    return spreadsheet(f"{game.slug}-calls.csv", HEADINGS, map(cells, calls_of(game).reverse()))
