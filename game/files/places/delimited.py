"""Cuts CSV, TSV and other delimited text into rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from django.utils.translation import gettext as _

from game.files.places.collector import Collector
from game.files.places.columns import HEAD_ROWS, Row, find_header
from game.files.places.table import read_table
from world.files.text import MAX_BYTES, File

# A comma may be decimal and a space is in many names, so they come last.
_DELIMITERS = "\t;|, "
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_HEAD_CHARACTERS = 200_000
MAX_LINES = 2**21

# An outline in WKT is one long cell.
csv.field_size_limit(MAX_BYTES)


def read_delimited(file: File, collector: Collector) -> None:
    if file.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        collector.refuse("", _("this is a workbook or an archive, not text. Save it as xlsx or CSV."))
    text = collector.decode(file)
    if text.count("\n") > MAX_LINES:
        collector.refuse("", _("it has more than %(limit)s lines.") % {"limit": f"{MAX_LINES:,}"})
    if (declared := SEP_LINE.match(text)) and declared[1] != '"':
        # The line stays as a blank one, so that rows keep their numbers.
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _find_delimiter(text[:_HEAD_CHARACTERS])
    read_table(checked_rows(text, delimiter, collector), collector, delimiter)


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    if delimiter != " " and '" ' in text:
        # Strict reading would refuse the padding after a closing quote.
        mark = re.escape(delimiter)
        text = re.sub(rf'(?<![^{mark}\n]) *+("(?:[^"]++|"")*+") *', r"\1", text)
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)


def checked_rows(text: str, delimiter: str, collector: Collector) -> Iterator[Row]:
    number = 0
    try:
        for number, record in enumerate(_records(text, delimiter), 1):
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield Row(number, cells)
    except csv.Error:
        # Read leniently, an open quote would swallow the rows after it.
        collector.refuse(
            _("row %(number)s") % {"number": number + 1},
            _("a quote is not closed, or text follows it. Inside a quoted cell, write a quote twice."),
        )


def _find_delimiter(head: str) -> str:
    """The one that reveals a header, or else the first that cuts most rows alike."""
    tables = {delimiter: head_rows(head, delimiter) for delimiter in _DELIMITERS}
    headers = {
        delimiter: len(rows[index].cells)
        for delimiter, rows in tables.items()
        if delimiter != " " and (index := find_header(rows)) is not None
    }
    if wide := [delimiter for delimiter, width in headers.items() if width > 1]:
        return wide[0]
    if headers:
        # One column, such as "Coordinates", whose cells must stay whole.
        return next(iter(headers))
    for delimiter, rows in tables.items():
        widths = Counter(len(row.cells) for row in rows)
        if 2 * (len(rows) - widths[1]) >= len(rows) > 0:
            return delimiter
    return ","


def head_rows(head: str, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        records = csv.reader(StringIO(head), delimiter=delimiter, skipinitialspace=True)
        rows.extend(Row(0, cells) for cells in islice(filter(any, records), HEAD_ROWS))
    return rows
