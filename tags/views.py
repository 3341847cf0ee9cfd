"""Tags to print and cut apart. A tag shows its number and its code, and nothing of what it gives."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from tags.api import link_to
from tags.models import Tag, in_state, tags_of
from world.access.links import is_local_link, qr_code
from world.models import Game

PER_SHEET = 12
# Each QR code takes some milliseconds to draw.
MOST_PRINTED = 50 * PER_SHEET


class SheetForm(forms.Form):
    paper = forms.ChoiceField(label=_("Paper"), choices=(("a4", "A4"), ("letter", "Letter")), required=False)
    first = forms.IntegerField(label=_("From number"), min_value=1, max_value=10**9, required=False)
    last = forms.IntegerField(label=_("To number"), min_value=1, max_value=10**9, required=False)

    def tags(self, game: Game) -> list[Tag]:
        """Those that are still out, and one more than is printed if there are more."""
        if not self.is_valid():
            return []
        numbers = (self.cleaned_data["first"] or 1, self.cleaned_data["last"] or 10**9)
        return list(in_state(tags_of(game), Tag.State.OUT).filter(number__range=numbers)[: MOST_PRINTED + 1])


def sheets(request: HttpRequest, game: Game) -> HttpResponse:
    form = SheetForm(request.GET)
    tags = form.tags(game)
    labels = [{"tag": tag, "qr": qr_code(link_to(request, tag))} for tag in tags[:MOST_PRINTED]]
    context: dict[str, Any] = {
        "form": form,
        "paper": form.cleaned_data.get("paper") or "a4",
        "sheets": [labels[start : start + PER_SHEET] for start in range(0, len(labels), PER_SHEET)],
        "first_left_out": tags[MOST_PRINTED].number if len(tags) > MOST_PRINTED else None,
        "is_local_link": is_local_link(request),
    }
    return render(request, "tags/sheets.html", context)
