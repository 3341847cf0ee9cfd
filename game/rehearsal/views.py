"""The admin's Rehearsal page."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from game.rehearsal import runs
from game.rehearsal.forms import RehearsalForm, suggestion
from game.rehearsal.report import Report
from game.rehearsal.text import LISTED, remarks, stretches
from world.engine import systems
from world.models import Game
from world.surfaces.views import game_page


@game_page
def rehearsal_page(request: HttpRequest, game: Game) -> HttpResponse:
    run = runs.latest(game.pk)
    posted = request.POST if request.method == "POST" else None
    form = RehearsalForm(posted, initial=run.get("asked") or suggestion(game))
    if form.is_valid():
        try:
            if not runs.start(game, form.cleaned_data):
                messages.warning(request, _("A rehearsal of this game is running already."))
        except OSError as error:
            messages.error(request, _("The rehearsal could not start: %(error)s") % {"error": error})
        return HttpResponseRedirect(request.path)
    context = {**admin.site.each_context(request), "title": _("Rehearsal"), "form": form, "run": run}
    if run:
        context |= {"asked_at": datetime.fromisoformat(run["at"]), "log": f"rehearsals/{game.pk}/log"}
    if "report" in run:
        context |= _charts(run["report"], datetime.fromisoformat(run["start"]))
    return TemplateResponse(request, "rehearsal/page.html", context)


def _charts(report: Report, start: datetime) -> dict[str, Any]:
    def at(hours: float) -> datetime:
        return start + timedelta(hours=min(hours, report["hours"]))

    def bars(values: list[int], top: int, shift: int = 0) -> list[dict[str, Any]]:
        return [
            {"at": at(hour + shift), "value": value, "percent": 100 * value // max(top, 1)}
            for hour, value in enumerate(values)
        ]

    pages = {
        kind: f"admin:{model._meta.app_label}_{model._meta.model_name}_change"
        for part in systems.parts("rehearsal")
        for kind, model in part.models.items()
    }
    return {
        "report": report,
        "start": start,
        "quests": [
            {
                **quest,
                "remarks": list(remarks(quest)),
                "bars": bars(quest["finishedByHour"], report["players"], shift=1),
            }
            for quest in report["quests"]
        ],
        "supply": [{**row, "top": max(row["demand"], row["atMost"], 1)} for row in report["supply"]],
        "activity": bars(report["takenByHour"], max(report["takenByHour"])),
        "dead": [(at(first), at(last)) for first, last in stretches(report["deadHours"])],
        "unreached": [{**one, "page": pages.get(one["kind"], "")} for one in report["unreached"][:LISTED]],
        "unlisted": max(len(report["unreached"]) - LISTED, 0),
    }
