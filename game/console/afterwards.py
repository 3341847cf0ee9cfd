from typing import Any

from django import forms
from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from game.backups import automatic, erasing
from world.admin.base import actor
from world.admin.forms import LocalTimeField, event_times
from world.games.actions.cloning import clone_game
from world.games.signals import ask_clone_choices
from world.models import Game, Player, PlayerDetails
from world.roll_call.actions import catch_up
from world.surfaces.views import game_page, show


class CloneForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    slug = forms.CharField(
        label=_("Name in addresses"),
        max_length=50,
        required=False,
        help_text=_("Empty means one made from the name."),
    )
    starts_at = LocalTimeField(
        label=_("Event start"),
        required=False,
        help_text=_("Every other time moves with it. Empty means now."),
    )

    def __init__(self, data: Any, source: Game) -> None:
        super().__init__(data)
        self._offered = [one for answer in ask_clone_choices.send(source) for one in answer]
        for one in self._offered:
            self.fields[one.name] = forms.BooleanField(
                label=one.label, help_text=one.help_text, required=False
            )

    def clean(self) -> dict[str, Any]:
        choices = [one.name for one in self._offered if self.cleaned_data.pop(one.name, False)]
        return self.cleaned_data | {"choices": choices}

    def clean_slug(self) -> str:
        wanted = self.cleaned_data["slug"] or self.cleaned_data.get("name", "")
        if not (slug := slugify(wanted)[:50]):
            raise forms.ValidationError(_("Give a name for addresses, in Latin letters or digits."))
        return slug


def _erase(request: HttpRequest, game: Game) -> None:
    had_details = PlayerDetails.objects.filter(player__game=game).exists()
    try:
        erasing.erase(game, by=actor(request))
    except automatic.NoBackup as busy:
        messages.error(request, busy.message)
        return
    if erasing.unreached(game):
        messages.warning(
            request, _("The positions are erased from the game, but not yet everywhere: see below.")
        )
    elif had_details:
        messages.success(request, _("The players' positions and personal details are erased."))
    else:
        messages.success(request, _("The players' positions are erased."))


def _beyond_reach(game: Game) -> dict[str, Any]:
    places = erasing.unreached(game)
    catch_up(game)
    return {
        "still_out": game.players.filter(presence=Player.Presence.ON_FIELD).count(),
        "has_details": PlayerDetails.objects.filter(player__game=game).exists(),
        "is_database_unerased": erasing.DATABASE in places,
        "unerased_folders": [place for place in places if place != erasing.DATABASE],
        "made_by_hand": erasing.made_by_hand(),
        "is_postgresql": connection.vendor == "postgresql",
    }


@game_page
def afterwards(request: HttpRequest, game: Game) -> HttpResponse:
    if "erase" in request.POST and request.POST.get("sure"):
        _erase(request, game)
        return redirect("admin:afterwards")
    form = CloneForm(request.POST if "clone" in request.POST else None, game)
    if form.is_valid():
        try:
            clone = clone_game(source=game, by=actor(request), **form.cleaned_data)
        except forms.ValidationError as error:
            form.add_error(None, error.messages)
        else:
            if not request.user.is_authenticated:
                done = _("%(game)s is ready for this game's masters. Your card is for this game alone.")
                messages.success(request, done % {"game": clone})
                return redirect("admin:afterwards")
            messages.success(request, _("You are now working on %(game)s.") % {"game": clone})
            if times := event_times(clone):
                messages.info(request, times)
            return redirect(f"{reverse('admin:index')}?_game={clone.slug}")
    return show(request, "console/afterwards.html", _("Afterwards"), form=form, **_beyond_reach(game))
