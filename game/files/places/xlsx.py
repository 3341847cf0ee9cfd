"""Takes the rows of one sheet from an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.places.archives import open_archive
from game.files.places.collector import Collector, label
from game.files.places.columns import HEAD_ROWS, Row, find_header
from game.files.places.table import read_table
from world.files.text import File

# Empty rows and cells between far-apart ones count too: they cost time, though no space in the file.
MAX_CELLS = 10_000_000
MAX_SHEETS = 100
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_xlsx(file: File, collector: Collector) -> None:
    # Slow to load, and most imports never need it.
    from openpyxl import load_workbook

    check_archive(file, collector)
    with warnings.catch_warnings():
        # They are about styles and extensions, which are not read.
        warnings.simplefilter("ignore")
        with refusing_damage(collector):
            book = load_workbook(BytesIO(file.content), read_only=True, data_only=True, keep_links=False)
        if len(book.worksheets) > MAX_SHEETS:
            collector.refuse("", _("it has more than %(limit)s sheets.") % {"limit": MAX_SHEETS})
        cells = Cells(collector)
        heads = {
            sheet: head for sheet in book.worksheets if (head := list(islice(cells.rows(sheet), HEAD_ROWS)))
        }
        if not heads:
            collector.refuse("", _("the file is empty."))
        chosen = min(
            heads, key=lambda sheet: (sheet.sheet_state != "visible", find_header(heads[sheet]) is None)
        )
        if len(heads) > 1:
            collector.note(_("The sheet “%(name)s” was read.") % {"name": label(chosen.title)})
        for number, sheet in enumerate(book.worksheets, 1):
            if sheet in heads and sheet is not chosen:
                collector.leave_out(
                    _("sheet %(number)s") % {"number": number}, _("another sheet"), sheet.title
                )
        read_table(cells.rows(chosen), collector)


def check_archive(file: File, collector: Collector) -> None:
    with open_archive(file, collector) as archive:
        for member in archive.infolist():
            if not member.filename.endswith((".xml", ".rels")):
                continue
            content = archive.read(member)
            if b"<!DOCTYPE" in content:
                collector.refuse("", _("it declares XML entities or a DTD, which are never read."))
            # A script that writes a formula stores no result, and the cell would pass for empty.
            if b"<f>" in content and (match := _UNCALCULATED.search(content)):
                collector.refuse(
                    _("cell %(cell)s") % {"cell": label(match[1].decode())},
                    _("its formula has no result yet. Open the workbook in a spreadsheet and save it."),
                )


@contextmanager
def refusing_damage(collector: Collector) -> Iterator[None]:
    try:
        yield
    except ValidationError:
        raise
    # openpyxl has no error of its own: damage surfaces as nearly any exception.
    except Exception:
        collector.refuse("", _("this is not a readable xlsx workbook. Save it again, or as CSV."))


class Cells:
    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        self.count = 0

    def rows(self, sheet: Any) -> Iterator[Row]:
        with refusing_damage(self.collector):
            # Some writers state a wrong size, which would cut rows off.
            sheet.reset_dimensions()
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                self.count += len(values) + 2
                if self.count > MAX_CELLS:
                    self.collector.refuse("", _("it has too many cells. Copy the places to a new workbook."))
                cells = ["" if value is None else str(value).strip() for value in values]
                if any(cells):
                    yield Row(number, cells)
