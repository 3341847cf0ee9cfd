"""The admin's page for importing and exporting files."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from game.files import formats, pending
from game.files.text import MAX_BYTES, MAX_MEGABYTES, File
from world.api.auth import runs_games
from world.current_game import PARAMETER, current_game
from world.models import Game

LISTED = 200


def import_page(request: HttpRequest) -> HttpResponse:
    game = _game_run_by(request)
    context: dict[str, Any] = {
        **admin.site.each_context(request),
        "title": _("Import a file"),
        "game": game,
        "extensions": ",".join(formats.READERS),
        "max_megabytes": MAX_MEGABYTES,
    }
    try:
        if "ticket" in request.POST:
            return _confirm(request, game)
        if request.method == "POST":
            context |= _preview(request, game)
    except ValidationError as error:
        context["problems"] = error.messages
    return render(request, "admin/import.html", context)


def download(request: HttpRequest, name: str) -> HttpResponse:
    game = _game_run_by(request)
    try:
        content = formats.export(game, name)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("admin:import")
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})


def _game_run_by(request: HttpRequest) -> Game:
    if not runs_games(request.user):
        raise PermissionDenied
    return current_game(request)


def _preview(request: HttpRequest, game: Game) -> dict[str, Any]:
    files = [File(upload.name or "", upload.read(MAX_BYTES + 1)) for upload in request.FILES.getlist("files")]
    if not files:
        raise ValidationError(_("Choose a file."))
    summary = formats.import_files(game, files, by=request.user.get_username(), dry_run=True)
    return {
        "previewed": ", ".join(file.name for file in files),
        "sections": summary.sections(LISTED),
        "ticket": pending.keep(game, files) if summary.changes_anything else None,
    }


def _confirm(request: HttpRequest, game: Game) -> HttpResponse:
    files = pending.take(game, request.POST["ticket"])
    if not files:
        raise ValidationError(_("That upload was already imported, or has expired. Choose the file again."))
    summary = formats.import_files(game, files, by=request.user.get_username())
    done = [_("Imported %(files)s.") % {"files": ", ".join(file.name for file in files)}]
    done += [f"{section.outcome.label}: {section.total}." for section in summary.sections(0)]
    messages.success(request, " ".join(done))
    return redirect(f"{reverse('admin:import')}?{PARAMETER}={game.slug}")
