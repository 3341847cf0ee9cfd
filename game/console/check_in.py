"""From a list of names to printed cards."""

import csv
import io
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from world.actions.players import check_in
from world.admin.base import actor
from world.admin.players import cards_page
from world.files.text import MAX_BYTES, File, decode
from world.models import Game
from world.surfaces.pages import links
from world.surfaces.views import game_page, show

MAX_NAMES = 5000
NAME_HEADINGS = {"name", "names", "callsign", "ім'я", "позивний"}
# These may also be what somebody calls themselves.
PLAYER_HEADINGS = {"player", "players", "spieler", "гравець"}


def read_names(text: str, *, is_table: bool) -> list[str]:
    """One a line. In a table, the column headed "Name", or else the first."""
    lines = text.removeprefix("sep=;").removeprefix("sep=,").strip().splitlines()
    delimiter = max("\t;,", key="".join(lines[:20]).count) if is_table else "\t"
    try:
        table = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, quoting=0 if is_table else 3)
        rows = [[" ".join(cell.split()) for cell in row] for row in table]
    except csv.Error as error:
        raise forms.ValidationError(_("This is not a list of names: %(cause)s") % {"cause": error}) from error
    # A row of headings is wider than any title above it.
    widest = 0 if is_table else 1
    for index, row in enumerate(rows[:10]):
        width = sum(map(bool, row))
        headings = NAME_HEADINGS | PLAYER_HEADINGS if width > widest else NAME_HEADINGS
        for column, cell in enumerate(row):
            if cell.lower() in headings:
                return [row[column] for row in rows[index + 1 :] if len(row) > column and row[column]]
        widest = max(widest, width)
    return [row[0] for row in rows if row and row[0]]


class NamesForm(forms.Form):
    pasted = forms.CharField(
        label=_("Names, one a line"), required=False, widget=forms.Textarea({"rows": 10})
    )
    file = forms.FileField(
        label=_("Or a file"),
        required=False,
        help_text=_("Text or CSV. In a table, the column headed “Name” is used, or else the first."),
    )

    def clean(self) -> dict[str, Any]:
        names = read_names(self.cleaned_data.get("pasted", ""), is_table=False)
        if file := self.cleaned_data.get("file"):
            is_table = file.name.lower().endswith((".csv", ".tsv"))
            names += read_names(decode(File(file.name, file.read(MAX_BYTES + 1))), is_table=is_table)
        if not 0 < len(names) <= MAX_NAMES:
            raise forms.ValidationError(_("Give between 1 and 5,000 names."))
        return {"names": names}


@game_page
def check_in_page(request: HttpRequest, game: Game) -> HttpResponse:
    form = NamesForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            added, known = check_in(game=game, names=form.cleaned_data["names"], by=actor(request))
        except forms.ValidationError as error:
            form.add_error(None, error.messages)
        else:
            messages.success(request, _("Players added: %d.") % len(added))
            if known:
                messages.warning(
                    request, _("Already on the list, and left as they are: %s") % ", ".join(known[:50])
                )
            return redirect("admin:check-in")
    return show(
        request,
        "console/check_in.html",
        _("Check-in"),
        form=form,
        player_count=game.players.count(),
        printouts=links("printouts"),
    )


@game_page
def cards(request: HttpRequest, game: Game) -> HttpResponse:
    return cards_page(request, game.players.all())
