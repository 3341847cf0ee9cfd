"""The Backups page. A backup holds every game and the server's keys, so it is for superusers only."""

import logging
from collections.abc import Iterator
from typing import IO

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from game.backups import automatic, keys, listing
from world.surfaces.streaming import StreamedResponse
from world.surfaces.views import show

logger = logging.getLogger("game")

CHUNK_BYTES = 256 * 1024


def backups_page(request: HttpRequest) -> HttpResponseBase:
    if not request.user.is_superuser:
        raise PermissionDenied
    if request.method == "POST":
        return _download(request) if "download" in request.POST else _make(request)
    return show(
        request,
        "console/backups.html",
        _("Backups"),
        backups=listing.backups(),
        minutes=f"{settings.BACKUP_MINUTES:g}" if settings.BACKUP_MINUTES else "",
        can_seal=any(key.user.is_superuser for key in keys.owners_keys()),
    )


def _make(request: HttpRequest) -> HttpResponse:
    try:
        path = automatic.back_up_now("by-hand")
    except automatic.NoBackup as error:
        messages.error(request, str(error))
    else:
        messages.success(request, _("The backup %(name)s was made.") % {"name": path.name})
    return redirect("admin:backups")


def _download(request: HttpRequest) -> HttpResponseBase:
    # The name only picks among those that are listed. It is never made into a path.
    name = request.POST["download"]
    try:
        file = listing.open_to_leave(next(one for one in listing.backups() if one.path.name == name))
    except (StopIteration, FileNotFoundError):
        messages.error(request, _("That backup is no longer there."))
        return redirect("admin:backups")
    except OSError as error:
        messages.error(request, _("That backup could not be read (%(cause)s).") % {"cause": error.strerror})
        return redirect("admin:backups")
    logger.info("[BACKUP] Downloaded file=%r by=%r", name, request.user.get_username())
    size = file.seek(0, 2)
    file.seek(0)
    headers = {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name),
        "Content-Length": size,
        # Or the middleware would compress it again.
        "Content-Encoding": "identity",
    }
    return StreamedResponse(_chunks(file), content_type="application/zip", headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
