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
from game.files.players import KEPT_ROLES, Roster, entrants_in, namesake_notes, new_teams_note, read_roster
from world.access.roles import RUN, needs
from world.admin.base import actor
from world.admin.media import module
from world.files.text import ENCODINGS, MAX_BYTES, File, check_size
from world.models import Game
from world.players.actions import check_in_list, last_check_in, preview_check_in, undo_check_in, unsaved_teams
from world.players.admin import cards_page
from world.players.rules import Entrant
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
        help_text=_("Text, CSV, XLSX, XLS or ODS. You see the players before they are added."),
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
    if "cancel" in request.POST:
        pending.discard_sealed(game, request.POST.get("ticket", ""))
        return redirect("admin:check-in")
    if "ticket" in request.POST:
        if files := pending.look_sealed(game, request.POST["ticket"]):
            return _preview(request, game, request.POST["ticket"], files)
        messages.warning(request, _("This list has been added already, or has expired."))
        return redirect("admin:check-in")
    form = NamesForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        files = form.cleaned_data["files"]
        return _preview(request, game, pending.keep_sealed(game, files), files)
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
    keep = [at for at in range(len(columns)) if f"keep-{at}" in request.POST] if columns else None
    context: dict[str, Any] = {
        "media": module("files/check-in-preview.js"),
        "kept_roles": KEPT_ROLES,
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
        has_headings = {"yes": True, "no": False}.get(headings)
        rosters.append(read_roster(last, columns, has_headings=has_headings, keep=keep))
        context |= {"rosters": rosters, "columns": _columns(rosters[-1]), "roles": ROLES.items()}
        if not rosters[-1].encoding:
            context["encodings"] = []
        entrants = entrants_in(rosters)
        digest = sha256(repr([(one.name, one.team, one.marks) for one in entrants]).encode()).hexdigest()
        if "add" in request.POST:
            if request.POST["add"] == digest:
                return _add(request, game, ticket, entrants)
            messages.warning(request, _("Your choices changed the names. Check them, then add them."))
        arrivals = preview_check_in(game=game, entrants=entrants)
        added = [one for one in arrivals if one.is_new]
        known = [one for one in arrivals if not one.is_new and not one.is_repeat]
        context |= {
            "added": added,
            "known": known,
            "completed": sum(bool(one.details) for one in known),
            "namesakes": namesake_notes(arrivals),
            "digest": digest,
            "has_teams": any(one.team for one in entrants),
        }
        if founded := unsaved_teams([one.player for one in added]):
            context["new_teams"] = new_teams_note(founded)
    except forms.ValidationError as error:
        context["problems"] = error.messages
    return show(request, "console/check_in_preview.html", _("Check-in"), **context)


def _columns(roster: Roster) -> list[dict[str, Any]]:
    return [
        {
            "title": roster.title(at),
            "examples": roster.examples(at),
            "role": role,
            "is_kept": at in roster.kept,
        }
        for at, role in enumerate(roster.roles)
    ]


def _add(request: HttpRequest, game: Game, ticket: str, entrants: list[Entrant]) -> HttpResponse:
    arrivals = check_in_list(game=game, entrants=entrants, by=actor(request))
    pending.discard_sealed(game, ticket)
    messages.success(request, _("Players added: %d.") % sum(one.is_new for one in arrivals))
    others = [one for one in arrivals if not one.is_new]
    if completed := sum(bool(one.details) for one in others):
        messages.success(request, _("Players who got missing details: %d.") % completed)
    if known := [one.player.name for one in others if not one.details and not one.is_repeat]:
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
def desk(request: HttpRequest, game: Game) -> HttpResponse:
    teams = {str(team.pk): team.name for team in game.teams.all()}
    media = module("files/desk.js", "files/check-in.css")
    return show(request, "console/desk.html", _("Players' details"), teams=teams, media=media)


@game_page
@needs(RUN)
def cards(request: HttpRequest, game: Game) -> HttpResponse:
    return cards_page(request, game.players.all())
