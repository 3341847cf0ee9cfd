"""The admin's Rehearsal page."""

import math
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
from game.rehearsal.verdict import outlook, verdict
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
        context |= report_context(run["report"], datetime.fromisoformat(run["start"]))
    return TemplateResponse(request, "rehearsal/page.html", context)


def report_context(report: Report, start: datetime) -> dict[str, Any]:
    def at(hours: float) -> datetime:
        return start + timedelta(hours=min(hours, report["hours"]))

    def bars(values: list[int], top: int) -> list[dict[str, Any]]:
        return [
            {"at": at(hour), "value": value, "percent": 100 * value // max(top, 1)}
            for hour, value in enumerate(values)
        ]

    # Even, so that the scale has a middle.
    busiest = 2 * math.ceil(max(*report["takenByHour"], 1) / 2)
    pages = {
        kind: f"admin:{model._meta.app_label}_{model._meta.model_name}_change"
        for part in systems.parts("rehearsal")
        for kind, model in part.models.items()
    }
    return {
        "report": report,
        "verdict": verdict(report),
        "start": start,
        "quests": [
            {
                **quest,
                "outlook": outlook(quest),
                "remarks": list(remarks(quest)),
                "bars": bars(quest["finishedByHour"], report["players"]),
            }
            for quest in report["quests"]
        ],
        "activity": bars(report["takenByHour"], busiest),
        "busiest": busiest,
        "dead": [(at(first), at(last)) for first, last in stretches(report["deadHours"])],
        "unreached": [{**one, "page": pages.get(one["kind"], "")} for one in report["unreached"][:LISTED]],
        "unlisted": max(len(report["unreached"]) - LISTED, 0),
    }
