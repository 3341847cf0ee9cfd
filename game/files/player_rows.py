"""Takes the rows of a list of players from text or a workbook, with the readers that places use."""

import re
import unicodedata
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from django.utils.translation import gettext as _

from game.files.places import delimited
from game.files.places.collector import Collector
from game.files.places.columns import HEAD_ROWS, MAX_COLUMNS, Row
from game.files.places.workbooks import choose_sheet, is_workbook, read_sheets
from game.files.player_columns import find_headings
from world.files.text import File, check_size, decode

MAX_NAMES = 5000
_MAX_ROWS = MAX_NAMES + HEAD_ROWS
_DELIMITERS = "\t;|,"
# Joiners stay inside a word, where Persian and emoji need them.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff]"
    r"|(?<!\S)[\u200c\u200d]++|[\u200c\u200d](?!\S)"
)


def is_table(file: File) -> bool:
    return is_workbook(file) or file.name.lower().endswith((".csv", ".tsv"))


def read_rows(file: File, collector: Collector) -> list[Row]:
    """Those that are not blank."""
    check_size(file)
    if file.content.startswith(b"%PDF"):
        collector.refuse("", _("this is no list of names. Save it as xlsx or CSV."))
    if is_workbook(file):
        sheets = read_sheets(file, collector)
        rows = choose_sheet(sheets, lambda head: find_headings(head, is_table=True), collector).rows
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
