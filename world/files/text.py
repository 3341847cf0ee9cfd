"""Turns a user's file into text, however it was saved."""

import codecs
import json
import re
from pathlib import Path
from typing import NamedTuple

import chardetng_py
import webencodings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024

# Choices for a select. Any other name that a browser knows is accepted too.
ENCODINGS = [
    ("", gettext_lazy("Detect automatically")),
    ("utf-8", "Unicode (UTF-8)"),
    ("utf-16le", "Unicode (UTF-16LE)"),
    ("utf-16be", "Unicode (UTF-16BE)"),
    ("windows-1252", gettext_lazy("Western European (Windows-1252)")),
    ("macintosh", gettext_lazy("Western European (Mac)")),
    ("windows-1250", gettext_lazy("Central European (Windows-1250)")),
    ("iso-8859-2", gettext_lazy("Central European (ISO-8859-2)")),
    ("windows-1251", gettext_lazy("Cyrillic (Windows-1251)")),
    ("koi8-u", gettext_lazy("Cyrillic (KOI8-U)")),
    ("ibm866", gettext_lazy("Cyrillic (DOS)")),
    ("windows-1257", gettext_lazy("Baltic (Windows-1257)")),
    ("windows-1253", gettext_lazy("Greek (Windows-1253)")),
    ("windows-1254", gettext_lazy("Turkish (Windows-1254)")),
]


class File(NamedTuple):
    name: str
    content: bytes
    # The GM's choice. Empty means that it is detected.
    encoding: str = ""
    # In place of the content, for a whole game, which may be too large to hold in memory.
    path: Path | None = None


def open_file(path: Path, encoding: str = "") -> File:
    """Reads just enough to tell that a file is too large."""
    try:
        with path.open("rb") as stream:
            return File(path.name, stream.read(MAX_BYTES + 1), encoding)
    except OSError as error:
        raise ValidationError(f"{path}: {error.strerror}.") from error


def check_size(file: File) -> None:
    if len(file.content) > MAX_BYTES:
        raise ValidationError(
            _("%(file)s is larger than %(limit)s MB.") % {"file": file.name, "limit": MAX_MEGABYTES}
        )


def decode(file: File) -> str:
    """With no byte order mark, and with LF line ends."""
    check_size(file)
    return decode_any_size(file)


def decode_any_size(file: File, declared: str = "") -> str:
    encoding = encoding_of(file, declared)
    try:
        text = file.content.decode(_codec(encoding).name)
    except (UnicodeError, LookupError):
        text = None
    if text is None or "\0" in text:
        raise ValidationError(
            _("%(file)s is not readable text in %(encoding)s. Choose another encoding, or save it as UTF-8.")
            % {"file": file.name, "encoding": encoding}
        )
    # Files that were joined have marks in the middle; DOS tools end a file with Ctrl-Z.
    return re.sub(r"\r{1,2}\n|\r", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def encoding_of(file: File, declared: str = "") -> str:
    """`declared` is the encoding that the file names. Editors leave it stale, so Unicode goes first."""
    name = file.encoding or _detect(file.content)
    if declared and not file.encoding and not name.lower().startswith("utf"):
        name = declared
    try:
        codec = _codec(name)
    except (LookupError, ValueError):
        raise ValidationError(
            _("%(file)s: the encoding “%(encoding)s” is unknown. Try utf-8, windows-1252 or windows-1251.")
            % {"file": file.name, "encoding": name[:40]}
        ) from None
    known = webencodings.lookup(name) or webencodings.lookup(codec.name.replace("-16-", "-16"))
    return known.name if known and codec.name != "utf-16" else codec.name


def _codec(name: str) -> codecs.CodecInfo:
    # To a browser, plain "utf-16" is little-endian; Python's codec follows the byte order mark.
    known = None if name.lower() == "utf-16" else webencodings.lookup(name)
    return codecs.lookup(known.codec_info.name if known else name)


def _detect(content: bytes) -> str:
    # chardetng knows no UTF-16 or UTF-32. Python tells them by their mark, or else by a line end.
    for start in (0, max(content.find(b"\n"), 0) // 2 * 2):
        if (unicode := json.detect_encoding(content[start : start + 4])) != "utf-8":
            return unicode.removesuffix("-sig")
    return chardetng_py.detect(content, allow_utf8=True)
