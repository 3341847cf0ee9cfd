"""Tells a GM, on every page, of long work that was interrupted."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from world.engine import batches
from world.models import Game
from world.surfaces.views import game_page


class JobChoice(forms.Form):
    job = forms.IntegerField(min_value=0, max_value=2**62)


def interrupted_jobs(request: Any) -> Any:
    game = getattr(request, "game", None)
    return batches.interrupted_jobs(game).defer("form").order_by("pk") if game else ()


@game_page
def dismiss_job(request: HttpRequest, game: Game) -> HttpResponse:
    if (choice := JobChoice(request.POST)).is_valid():
        batches.dismiss_job(game=game, job_id=choice.cleaned_data["job"])
    return redirect("admin:index")
