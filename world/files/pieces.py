"""Takes a large file in piece by piece, since no request may be that large. world/upload.js sends them."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

KEEP_SECONDS = 24 * 60 * 60


def is_ticket(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))


def place_for(game_id: int, ticket: str) -> Path:
    if not is_ticket(ticket):
        raise ValidationError(_("Choose a file."))
    folder = Path(settings.DATA_DIR, "map-uploads")
    folder.mkdir(exist_ok=True)
    for other in folder.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                other.unlink()
    return folder / f"{game_id}-{ticket}"


def _broken_off() -> ValidationError:
    return ValidationError(_("Part of the upload is missing. Choose the file again."))


def write(path: Path, offset: int, chunks: Iterable[bytes], max_bytes: int, too_large: str) -> None:
    """A piece may be sent again."""
    try:
        path.touch()
        with path.open("r+b") as file:
            if not 0 <= offset <= path.stat().st_size:
                raise _broken_off()
            file.seek(offset)
            for chunk in chunks:
                if file.tell() + len(chunk) > max_bytes:
                    raise ValidationError(too_large)
                file.write(chunk)
    except OSError as error:
        path.unlink(missing_ok=True)
        text = _("The server could not store the file (%(cause)s).")
        raise ValidationError(text % {"cause": error.strerror or error}) from error


def take(request: HttpRequest, game_id: int, max_bytes: int, too_large: str) -> HttpResponse:
    """Answers a POST with `?ticket=…&offset=…`."""
    try:
        path = place_for(game_id, request.GET.get("ticket", ""))
        chunks = iter(partial(request.read, 2**16), b"")
        write(path, int(request.GET["offset"]), chunks, max_bytes, too_large)
    except ValueError:
        return JsonResponse({"message": _broken_off().message}, status=422)
    except ValidationError as error:
        return JsonResponse({"message": error.messages[0]}, status=422)
    return HttpResponse(status=204)


def require_whole(path: Path, size: str | None) -> None:
    if not path.exists() or str(path.stat().st_size) != size:
        raise _broken_off()
