"""The admin's page for importing and exporting files."""

from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from game.files import formats, pending, progress_board
from game.files.catalogue import catalogue
from game.files.forms import ChoicesForm, column_choices, type_names
from game.files.places.planning_choices import Choices
from game.files.preview import likely_role, preview
from game.files.progress import Progress
from world.access.current_game import PARAMETER, current_game
from world.admin.media import map_module, module
from world.api.auth import runs_games
from world.files.text import MAX_BYTES, File
from world.models import Game

LISTED = 200


def import_page(request: HttpRequest) -> HttpResponse:
    game = _game_run_by(request)
    form = ChoicesForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {
        **admin.site.each_context(request),
        "title": _("Import a file"),
        "game": game,
        "extensions": ",".join(formats.readable()),
        "exports": formats.export_names(),
        "form": form,
        "type_names": type_names(game),
        "media": module("files/import-progress.js", "files/import.css"),
        "map_media": map_module("files/import-preview.js"),
        "progress_ticket": pending.new_ticket(),
        "roles": ", ".join(str(role.label) for role in catalogue().roles.values()),
        "format_help": [one.help for one in catalogue().formats if one.help],
    }
    try:
        if request.method == "POST":
            with progress_board.posting(request.POST.get("progress", "")) as progress:
                if "ticket" in request.POST:
                    return _confirm(request, game, form.choices(), progress)
                context |= _preview(request, game, form.choices(), progress)
    except ValidationError as error:
        context["problems"] = error.messages
    return render(request, "admin/import.html", context)


def import_progress(request: HttpRequest, ticket: str) -> HttpResponse:
    if not runs_games(request.user):
        raise PermissionDenied
    return JsonResponse(progress_board.latest(ticket))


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


def _uploads(request: HttpRequest, game: Game) -> list[File]:
    if "upload" in request.POST:
        return _still_kept(pending.look(game, request.POST["upload"]))
    files = [File(upload.name or "", upload.read(MAX_BYTES + 1)) for upload in request.FILES.getlist("files")]
    if not files:
        raise ValidationError(_("Choose a file."))
    return files


def _still_kept(files: list[File]) -> list[File]:
    if not files:
        raise ValidationError(_("That upload was already imported, or has expired. Choose the file again."))
    return files


def _preview(request: HttpRequest, game: Game, choices: Choices, progress: Progress) -> dict[str, Any]:
    files = _uploads(request, game)
    is_first_look = "upload" not in request.POST and not choices.role
    if is_first_look:
        choices = replace(choices, role=likely_role(game, files))
    shown = preview(game, files, choices, progress)
    can_confirm = shown.summary.changes_anything and not shown.problems
    can_choose = any(formats.is_place_file(file.name) for file in files)
    ticket = request.POST.get("upload") or (pending.keep(game, files) if can_confirm or can_choose else None)
    return {
        **({"form": ChoicesForm(initial={"role": choices.role})} if is_first_look else {}),
        "previewed": ", ".join(file.name for file in files),
        "preview": shown,
        "problems": shown.problems,
        "sections": shown.summary.sections(LISTED),
        "ticket": ticket if can_confirm else None,
        "upload": ticket if can_choose else None,
        "chosen": choices,
        "column_roles": column_choices(),
    }


def _confirm(request: HttpRequest, game: Game, choices: Choices, progress: Progress) -> HttpResponse:
    files = _still_kept(pending.take(game, request.POST["ticket"]))
    summary = formats.import_files(game, files, choices, by=request.user.get_username(), progress=progress)
    done = [_("Imported %(files)s.") % {"files": ", ".join(file.name for file in files)}]
    done += [f"{section.outcome.label}: {section.total}." for section in summary.sections(0)]
    messages.success(request, " ".join(done))
    return redirect(f"{reverse('admin:import')}?{PARAMETER}={game.slug}")
