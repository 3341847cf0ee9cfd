"""The admin's page for importing and exporting files."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from game.files import formats, pending, progress_board
from game.files.forms import ChoicesForm, type_names
from game.files.offers import Offers
from game.files.places.planning_choices import Choices, LayerChoice
from game.files.places.wording import for_the_page
from game.files.players import is_list_of_players
from game.files.preview import first_choices, preview
from game.files.whole import archive
from world.admin.media import map_module, module
from world.admin.undoable import undo_tag
from world.api.auth import runs_games
from world.engine import progress
from world.engine.batches import PartlyDone
from world.engine.changes import recording
from world.engine.progress import Progress
from world.files import pieces
from world.files.text import MAX_BYTES, File
from world.models import Change, Game
from world.sessions.current_game import current_game
from world.sessions.game_links import PARAMETER

LISTED = 200


@for_the_page()
def import_page(request: HttpRequest) -> HttpResponse:
    game = _game_run_by(request)
    if request.method == "POST" and "offset" in request.GET:
        return pieces.take(request, game.pk, archive.MAX_BYTES, archive.too_large())
    form = ChoicesForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {
        **admin.site.each_context(request),
        "title": _("Import a file"),
        "game": game,
        "extensions": ",".join(formats.readable()),
        "offers": Offers(game),
        "form": form,
        "upload_limits": {"maxBytes": archive.MAX_BYTES, "tooLarge": archive.too_large()},
        "type_names": type_names(game),
        "media": module("files/import-progress.js", "files/import.css"),
        "map_media": map_module("files/import-preview.js"),
    }
    try:
        if request.method == "POST":
            if "ticket" in request.POST and "size" not in request.POST:
                return _confirm(request, game, form.choices(), progress.current())
            context |= _preview(request, game, form.choices(), progress.current())
    except PartlyDone as error:
        messages.error(request, " ".join(error.messages))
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
    if "size" in request.POST:
        path = pieces.place_for(game.pk, request.POST.get("ticket", ""))
        pieces.require_whole(path, request.POST["size"])
        return [File("".join(filter(str.isprintable, request.POST.get("name", ""))), b"", path=path)]
    files = [File(upload.name or "", upload.read(MAX_BYTES + 1)) for upload in request.FILES.getlist("files")]
    if not files:
        raise ValidationError(_("Choose a file."))
    if any(formats.is_whole_game(file.name) and len(file.content) > MAX_BYTES for file in files):
        raise ValidationError(_("A whole game of over 20 MB must be chosen by itself, with JavaScript on."))
    return files


def _still_kept(files: list[File]) -> list[File]:
    if not files:
        raise ValidationError(_("That upload was already imported, or has expired. Choose the file again."))
    return files


def _preview(request: HttpRequest, game: Game, choices: Choices, progress: Progress) -> dict[str, Any]:
    files = _uploads(request, game)
    is_first_look = "upload" not in request.POST and not choices.role
    if is_first_look:
        choices = first_choices(game, files, choices)
    shown = preview(game, files, choices, progress)
    if is_first_look and shown.needs_columns and len(files) == 1 and is_list_of_players(files[0]):
        return {"players_file": files[0].name, "players_ticket": pending.keep_sealed(game, files)}
    offers = Offers(game)
    can_confirm = shown.summary.changes_anything and not shown.problems
    has_places = any(formats.is_place_file(file.name) for file in files)
    offered = _fields_for(files, has_places)
    can_choose = bool(offered)
    ticket = request.POST.get("upload") or (pending.keep(game, files) if can_confirm or can_choose else None)
    return {
        **({"form": ChoicesForm(initial=vars(choices))} if is_first_look else {}),
        "previewed": ", ".join(file.name for file in files),
        "preview": shown,
        "problems": shown.problems,
        "sections": shown.summary.sections(LISTED),
        "ticket": ticket if can_confirm else None,
        "upload": ticket if can_choose else None,
        "has_places": has_places,
        "offered": offered,
        "layers": [
            (layer, choices.layers.get(layer.key, LayerChoice()), offers.layer_roles(layer.has_points))
            for layer in shown.layers[:LISTED]
        ],
        "chosen": choices,
        "column_roles": offers.columns(),
    }


def _fields_for(files: list[File], has_places: bool) -> list[str]:
    if any(formats.is_whole_game(file.name) for file in files):
        return ["start"] if len(files) == 1 else []
    if has_places:
        return ["role", "type_name", "preset", "crs", "encoding"]
    return (
        ["encoding"] if any(file.name.lower().endswith(tuple(formats.readable())) for file in files) else []
    )


def _confirm(request: HttpRequest, game: Game, choices: Choices, progress: Progress) -> HttpResponse:
    with pending.taken(game, request.POST["ticket"]) as files:
        by = request.user.get_username()
        with recording(game.pk, Change.Kind.IMPORT, names=[file.name for file in files]) as recorded:
            summary = formats.import_files(game, _still_kept(files), choices, by=by, progress=progress)
    done = [_("Imported %(files)s.") % {"files": ", ".join(file.name for file in files)}]
    done += [f"{section.outcome.label}: {section.total}." for section in summary.sections(0)]
    done += map(str, summary.readings)
    messages.success(request, " ".join(done), undo_tag(recorded.change))
    return redirect(f"{reverse('admin:import')}?{PARAMETER}={game.slug}")
