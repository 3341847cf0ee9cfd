"""Takes the rows of one sheet from an XLSX, XLS or ODS workbook."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

import psutil
from django.utils.translation import gettext as _

from game.files.places import workbook_child
from game.files.places.archives import open_archive
from game.files.places.collector import Collector, label
from game.files.places.columns import HEAD_ROWS, Row, find_header
from game.files.places.table import read_table
from world.files.text import File

MAX_MEMORY_BYTES = 768 * 1024 * 1024
MAX_SECONDS = 120
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    # Those that are not blank.
    rows: list[Row]


def is_workbook(file: File) -> bool:
    return file.content.startswith((_ZIP, _OLE))


def read_workbook(file: File, collector: Collector) -> None:
    sheets = read_sheets(file, collector)
    chosen = choose_sheet(sheets, find_header, collector)
    for number, sheet in enumerate(sheets, 1):
        if sheet is not chosen:
            collector.leave_out(_("sheet %(number)s") % {"number": number}, _("another sheet"), sheet.name)
    read_table(chosen.rows, collector)


def choose_sheet(
    sheets: Sequence[Sheet], find_headings: Callable[[list[Row]], int | None], collector: Collector
) -> Sheet:
    """The first visible one that has headings."""
    if not sheets:
        collector.refuse("", _("the file is empty."))
    chosen = min(sheets, key=lambda one: (not one.is_visible, find_headings(one.rows[:HEAD_ROWS]) is None))
    if len(sheets) > 1:
        collector.note(_("The sheet “%(name)s” was read.") % {"name": label(chosen.name)})
    return chosen


def read_sheets(file: File, collector: Collector) -> list[Sheet]:
    """Those that are not empty. A merged cell is given in every row that it spans."""
    if file.content.startswith(_ZIP):
        _check_archive(file, collector)
    code, output = _run_child(file.content)
    if code == workbook_child.TOO_MANY_SHEETS:
        collector.refuse("", _("it has more than %(limit)s sheets.") % {"limit": workbook_child.MAX_SHEETS})
    if code == workbook_child.TOO_MANY_CELLS:
        collector.refuse("", _("it has too many cells. Copy the table to a new workbook."))
    if code:
        collector.refuse("", _("this is not a readable workbook. Save it again with no password, or as CSV."))
    return [Sheet(name, shown, [Row(*row) for row in rows]) for name, shown, rows in json.loads(output)]


def _check_archive(file: File, collector: Collector) -> None:
    with open_archive(file, collector) as archive:
        for member in archive.infolist():
            if not member.filename.endswith((".xml", ".rels")):
                continue
            content = archive.read(member)
            # OpenOffice names a DTD in its manifest.
            if b"<!DOCTYPE" in content and (
                member.filename != "META-INF/manifest.xml" or b"<!ENTITY" in content
            ):
                collector.refuse("", _("it declares XML entities or a DTD, which are never read."))
            # A script that writes a formula stores no result, and the cell would pass for empty.
            if b"<f>" in content and (match := _UNCALCULATED.search(content)):
                collector.refuse(
                    _("cell %(cell)s") % {"cell": label(match[1].decode())},
                    _("its formula has no result yet. Open the workbook in a spreadsheet and save it."),
                )


def _run_child(content: bytes) -> tuple[int, bytes]:
    command, deadline = [sys.executable, "-P", workbook_child.__file__], monotonic() + MAX_SECONDS
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(child.communicate, content)
        while wait([talk], timeout=0.02).not_done:
            with suppress(psutil.Error):
                # On Windows, a virtual environment's Python only starts the real one.
                family = [first := psutil.Process(child.pid), *first.children()]
                if monotonic() > deadline or sum(one.memory_info().rss for one in family) > MAX_MEMORY_BYTES:
                    for one in reversed(family):
                        one.kill()
                    return workbook_child.TOO_MANY_CELLS, b""
        output, errors = talk.result()
    return workbook_child.TOO_MANY_CELLS if b"Cell limit exceeded" in errors else child.returncode, output
