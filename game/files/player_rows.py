"""Takes the rows of a list of players from text or a workbook, with the readers that places use."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice

from django.utils.translation import gettext as _

from game.files.places import delimited, xlsx
from game.files.places.collector import Collector, label
from game.files.places.columns import HEAD_ROWS, MAX_COLUMNS, Row
from game.files.player_columns import find_headings
from world.files.text import File, check_size, decode

MAX_NAMES = 5000
_MAX_ROWS = MAX_NAMES + HEAD_ROWS
_DELIMITERS = "\t;|,"
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b]")


def is_workbook(file: File) -> bool:
    return file.content.startswith(b"PK\x03\x04")


def is_table(file: File) -> bool:
    return is_workbook(file) or file.name.lower().endswith((".csv", ".tsv"))


def read_rows(file: File, collector: Collector) -> list[Row]:
    """Those that are not blank."""
    check_size(file)
    if file.content.startswith((b"\xd0\xcf\x11\xe0", b"%PDF")):
        collector.refuse("", _("this is no list of names. Save it as xlsx or CSV."))
    if is_workbook(file):
        rows = _from_workbook(file, collector)
    else:
        read = _from_table if is_table(file) else _from_lines
        rows = list(islice(read(decode(file), collector), _MAX_ROWS + 1))
    if len(rows) > _MAX_ROWS:
        collector.refuse("", _("Give between 1 and 5,000 names."))
    if any(len(row.cells) > MAX_COLUMNS for row in rows):
        collector.refuse("", _("this is no list of names. Save it as xlsx or CSV."))
    tidied = (Row(row.number, [_tidy(cell) for cell in row.cells]) for row in rows)
    # A list copied from a chat may come inside a code fence.
    return [row for row in tidied if any(row.cells) and not row.cells[0].startswith("```")]


def _tidy(cell: str) -> str:
    """Names that look the same must be the same, or a second check-in adds them again."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def _from_lines(text: str, collector: Collector) -> Iterator[Row]:
    """Commas and quotes belong to the name. Only cells copied from a spreadsheet have tabs."""
    lines = ((number, line) for number, line in enumerate(StringIO(text), 1) if line.strip())
    rows = [Row(number, line.rstrip().split("\t")) for number, line in islice(lines, _MAX_ROWS + 1)]
    is_indented = all(sum(map(bool, row.cells)) == 1 for row in rows)
    return (Row(row.number, row.cells[-1:]) if is_indented else row for row in rows)


def _from_table(text: str, collector: Collector) -> Iterator[Row]:
    if (declared := delimited.SEP_LINE.match(text)) and declared[1] != '"':
        return delimited.checked_rows(text[declared.end() - 1 :], declared[1], collector)
    return delimited.checked_rows(text, _delimiter(text[:200_000]), collector)


def _delimiter(head: str) -> str:
    """The one that reveals headings, or else the first that cuts most rows."""
    tables = {delimiter: delimited.head_rows(head, delimiter) for delimiter in _DELIMITERS}
    widths = {
        delimiter: len(rows[index].cells)
        for delimiter, rows in tables.items()
        if (index := find_headings(rows, is_table=True)) is not None
    }
    if widths:
        return max(widths, key=widths.__getitem__)
    cutting = (one for one, rows in tables.items() if 2 * sum(len(row.cells) > 1 for row in rows) > len(rows))
    return next(cutting, "\t")


def _from_workbook(file: File, collector: Collector) -> list[Row]:
    # Slow to load, and most check-ins never need it.
    from openpyxl import load_workbook

    xlsx.check_archive(file, collector)
    with warnings.catch_warnings(action="ignore"), xlsx.refusing_damage(collector):
        book = load_workbook(BytesIO(file.content), read_only=True, data_only=True, keep_links=False)
        cells = xlsx.Cells(collector)
        sheets = book.worksheets[: xlsx.MAX_SHEETS]
        heads = {sheet: head for sheet in sheets if (head := list(islice(cells.rows(sheet), HEAD_ROWS)))}
        if not heads:
            return []
        chosen = min(
            heads,
            key=lambda one: (one.sheet_state != "visible", find_headings(heads[one], is_table=True) is None),
        )
        if len(heads) > 1:
            collector.note(_("The sheet “%(name)s” was read.") % {"name": label(chosen.title)})
        return list(islice(cells.rows(chosen), _MAX_ROWS + 1))
