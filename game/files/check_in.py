"""From a list of names to printed cards."""

from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from game.files import pending
from game.files.player_columns import ROLES
from game.files.players import Roster, names_in, new_teams_note, read_roster, teams_in
from world.access.roles import RUN, needs
from world.admin.base import actor
from world.files.text import ENCODINGS, MAX_BYTES, File, check_size
from world.models import Game
from world.players.actions import check_in, last_check_in, preview_check_in, undo_check_in, unsaved_teams
from world.players.admin import cards_page
from world.surfaces.pages import links
from world.surfaces.views import Rights, game_page, show

# An upload's name has no slash, so none can pass for it.
PASTED = "/"
HEADINGS = [("", _("Detect automatically")), ("yes", _("Headings")), ("no", _("A player"))]
MOST_NAMED = 50


class NamesForm(forms.Form):
    pasted = forms.CharField(
        label=_("Names, one a line"), required=False, widget=forms.Textarea({"rows": 10})
    )
    file = forms.FileField(
        label=_("Or a file"),
        required=False,
        help_text=_("Text, CSV or xlsx. You see the players before they are added."),
    )

    def clean(self) -> dict[str, Any]:
        files = []
        if pasted := self.cleaned_data.get("pasted"):
            files.append(File(PASTED, pasted.encode()))
        if upload := self.cleaned_data.get("file"):
            files.append(File(upload.name, upload.read(MAX_BYTES + 1)))
            check_size(files[-1])
        if not files and not self.errors:
            raise forms.ValidationError(_("Give between 1 and 5,000 names."))
        return {"files": files}


@game_page
@needs(RUN)
def check_in_page(request: HttpRequest, game: Game) -> HttpResponse:
    if "undo" in request.POST:
        return _undo(request, game)
    if "ticket" in request.POST:
        if files := pending.look(game, request.POST["ticket"]):
            return _preview(request, game, request.POST["ticket"], files)
        messages.warning(request, _("This list has been added already, or has expired."))
        return redirect("admin:check-in")
    form = NamesForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        files = form.cleaned_data["files"]
        return _preview(request, game, pending.keep(game, files), files)
    return show(
        request,
        "console/check_in.html",
        _("Check-in"),
        form=form,
        player_count=game.players.count(),
        printouts=links("printouts", Rights(request).role, game),
        last=last_check_in(game),
    )


def _preview(request: HttpRequest, game: Game, ticket: str, files: list[File]) -> HttpResponse:
    encoding, headings = request.POST.get("encoding", ""), request.POST.get("headings", "")
    reading = f"{encoding} {headings}"
    # Read in another way, the columns may be others.
    columns = request.POST.getlist("columns") if request.POST.get("reading") == reading else []
    context: dict[str, Any] = {
        "ticket": ticket,
        "reading": reading,
        "encoding": encoding,
        "encodings": [] if files[-1].name == PASTED else ENCODINGS,
        "headings": headings,
        "headings_choices": HEADINGS,
    }
    try:
        # With both pasted names and a file, the choices are about the file.
        *others, last = (
            File(str(_("Pasted list")), file.content, "utf-8")
            if file.name == PASTED
            else file._replace(encoding=encoding)
            for file in files
        )
        rosters = [read_roster(file) for file in others]
        rosters.append(read_roster(last, columns, has_headings={"yes": True, "no": False}.get(headings)))
        context |= {"rosters": rosters, "columns": _columns(rosters[-1]), "roles": ROLES.items()}
        if not rosters[-1].encoding:
            context["encodings"] = []
        names, teams = names_in(rosters), teams_in(rosters)
        digest = sha256(repr((names, teams)).encode()).hexdigest()
        if "add" in request.POST:
            if request.POST["add"] == digest:
                return _add(request, game, ticket, names, teams)
            messages.warning(request, _("Your choices changed the names. Check them, then add them."))
        added, known = preview_check_in(game=game, names=names, teams=teams)
        context |= {"added": added, "known": known, "digest": digest, "has_teams": bool(teams)}
        if founded := unsaved_teams(added):
            context["new_teams"] = new_teams_note(founded)
    except forms.ValidationError as error:
        context["problems"] = error.messages
    return show(request, "console/check_in_preview.html", _("Check-in"), **context)


def _columns(roster: Roster) -> list[dict[str, Any]]:
    return [
        {"title": roster.title(at), "examples": roster.examples(at), "role": role}
        for at, role in enumerate(roster.roles)
    ]


def _add(
    request: HttpRequest, game: Game, ticket: str, names: list[str], teams: dict[str, str]
) -> HttpResponse:
    added, known = check_in(game=game, names=names, teams=teams, by=actor(request))
    pending.take(game, ticket)
    messages.success(request, _("Players added: %d.") % len(added))
    if known:
        messages.warning(
            request, _("Already on the list, and left as they are: %s") % ", ".join(known[:MOST_NAMED])
        )
    return redirect("admin:check-in")


def _undo(request: HttpRequest, game: Game) -> HttpResponse:
    try:
        number = forms.IntegerField().clean(request.POST["undo"])
        removed = undo_check_in(game=game, number=number, by=actor(request))
    except forms.ValidationError as error:
        messages.error(request, error.messages[0])
    else:
        messages.success(request, _("Players removed: %d.") % len(removed))
    return redirect("admin:check-in")


@game_page
@needs(RUN)
def cards(request: HttpRequest, game: Game) -> HttpResponse:
    return cards_page(request, game.players.all())
