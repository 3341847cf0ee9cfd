"""The zip file of a whole game: one JSON document, with pictures and map tiles beside it."""

import json
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

SUFFIX = ".zip"
FORMAT = "zonekeeper-game"
VERSION = 1
DOCUMENT = "game.json"
# Says that no quest shows a thing to the wrong team. An older game may do so, and must still load.
KEEPS_SECRETS = "quests_keep_secrets"
PICTURE = re.compile(r"pictures/[0-9a-f]{32}\.[a-z0-9]{1,8}")
TILE = re.compile(r"map/([0-9]{1,2})/([0-9]{1,9})/([0-9]{1,9})")
MEGABYTE = 1024 * 1024
MAX_BYTES = 700 * MEGABYTE
MAX_DOCUMENT_BYTES = 100 * MEGABYTE
MAX_PART_BYTES = 20 * MEGABYTE
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


def add(archive: ZipFile, name: str, content: bytes) -> None:
    """With no date, so that the same set-up gives the same bytes."""
    archive.writestr(ZipInfo(name), content, ZIP_DEFLATED if name == DOCUMENT else ZIP_STORED)


def too_large() -> str:
    return _("It is larger than %(limit)s MB.") % {"limit": MAX_BYTES // MEGABYTE}


class Archive:
    """Nothing in it is ever unpacked by its name."""

    def __init__(self, stream: BinaryIO) -> None:
        if (size := stream.seek(0, SEEK_END)) > MAX_BYTES:
            raise ValidationError(too_large())
        with _refusing_damage():
            self._zip = ZipFile(stream)
        members = self._zip.infolist()
        self.names = {member.filename for member in members}
        if DOCUMENT not in self.names:
            raise _not_a_game()
        for name in sorted(self.names):
            if name.startswith("/") or ".." in name or "\\" in name or ":" in name:
                raise ValidationError(_("It holds a path that leads outside it: %(name)s") % {"name": name})
        # Pictures hardly shrink, so only the document may be much larger than it looks.
        if sum(member.file_size for member in members) > MAX_DOCUMENT_BYTES + 2 * size:
            raise _too_much()
        self.document = self._read_document()

    def read(self, name: str, limit: int = MAX_PART_BYTES) -> bytes:
        if name not in self.names:
            raise ValidationError(_("%(name)s is missing from the file.") % {"name": name})
        member = self._zip.getinfo(name)
        if member.file_size > limit:
            raise _too_much()
        with _refusing_damage():
            # The other methods unpack without a bound on one step's output.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)

    def _read_document(self) -> dict[str, Any]:
        with _refusing_damage():
            text = self.read(DOCUMENT, MAX_DOCUMENT_BYTES)
            document = json.loads(text, parse_float=_finite, parse_constant=_finite)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise _not_a_game()
        version = document.get("version")
        if not isinstance(version, int) or version < 1:
            raise _not_a_game()
        if version > VERSION:
            newer = _("It has format version %(version)s, and this server reads %(own)s. Update Zonekeeper.")
            raise ValidationError(newer % {"version": version, "own": VERSION})
        if not all(isinstance(document.get(part), dict) for part in ("settings", "base_map", "tables")):
            raise _not_a_game()
        return document


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _not_a_game() -> ValidationError:
    return ValidationError(_("It is not a game exported by Zonekeeper."))


def _too_much() -> ValidationError:
    return ValidationError(_("It unpacks to far more than a game can hold."))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ValidationError(_("It is damaged, or has a password. Export it again.")) from error
