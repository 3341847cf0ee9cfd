"""Turns a user's file into text, however it was saved."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_MEGABYTES = 20
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
]


class File(NamedTuple):
    name: str
    content: bytes


def open_file(path: Path) -> File:
    """Reads just enough to tell that a file is too large."""
    try:
        with path.open("rb") as stream:
            return File(path.name, stream.read(MAX_BYTES + 1))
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
    """`declared` is the encoding that the file names. Editors leave it stale, so Unicode goes first."""
    try:
        text = file.content.decode(_encoding(file.content, declared))
    except (UnicodeError, LookupError):
        text = None
    if text is None or "\0" in text:
        raise ValidationError(_("%(file)s is not readable text. Save it as UTF-8.") % {"file": file.name})
    # Files that were joined have marks in the middle; DOS tools end a file with Ctrl-Z.
    return re.sub(r"\r{1,2}\n|\r", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def _encoding(content: bytes, declared: str) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:4096]
    if head.count(0) * 5 > len(head):
        return "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return declared or _windows_encoding(content)
    return "utf-8"


def _windows_encoding(content: bytes) -> str:
    """Cyrillic words are runs of high bytes; Western words have one here and there."""
    runs = [len(run) for run in re.findall(rb"[\xc0-\xff]+", content)]
    return "cp1251" if 2 * sum(length for length in runs if length > 2) > sum(runs) else "cp1252"
