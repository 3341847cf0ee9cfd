"""Turns a workbook on standard input into JSON: `[[name, is visible, [[row number, cells], ...]], ...]`.

A script of its own, with no Django: a few bytes can stand for millions of cells, which calamine holds all at
once, and only a process can be stopped at that.
"""

import json
import sys
from collections import defaultdict
from datetime import date, datetime, time
from io import BytesIO
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

# Empty rows and cells between far-apart ones count too: they cost time, though no space in the file.
MAX_CELLS = 10_000_000
MAX_SHEETS = 100
# Exit codes.
TOO_MANY_CELLS, TOO_MANY_SHEETS = 11, 12

# The first and the last (row, column), from 0.
Span = tuple[tuple[int, int], tuple[int, int]]


def read_sheets(content: bytes) -> list[Any]:
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    listed = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
    if len(listed) > MAX_SHEETS:
        sys.exit(TOO_MANY_SHEETS)
    ods_spans, sheets, count = _ods_spans(content), [], 0
    for one in listed:
        sheet = book.get_sheet_by_name(one.name, load_merged_cells=ods_spans is None)
        if sheet.end is None:
            continue
        count += (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if count > MAX_CELLS:
            sys.exit(TOO_MANY_CELLS)
        rows = {}
        table: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for at, values in enumerate(table):
            if any(cells := [_text(value) for value in values]):
                rows[at] = cells
        _fill_down(rows, sheet.merged_cell_ranges if ods_spans is None else ods_spans[one.name], sheet.end[0])
        if rows:
            is_visible = one.visible == SheetVisibleEnum.Visible
            sheets.append([one.name, is_visible, [[at + 1, _trim(cells)] for at, cells in rows.items()]])
    return sheets


def _text(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    # Calamine takes the time off at midnight.
    if type(value) is date:
        return str(datetime.combine(value, time()))
    return str(value).strip()


def _trim(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _fill_down(rows: dict[int, list[str]], spans: list[Span], last_row: int) -> None:
    """Not sideways, or a title would pass for a row of headings."""
    for (top, column), (bottom, _right) in spans:
        if top in rows and column < len(rows[top]):
            for at in range(top + 1, min(bottom, last_row) + 1):
                if at in rows:
                    rows[at][column] = rows[top][column]


def _ods_spans(content: bytes) -> dict[str, list[Span]] | None:
    """Calamine knows merged cells only in Excel's formats. None for those."""
    if (
        not content.startswith(b"PK")
        or "content.xml" not in (archive := ZipFile(BytesIO(content))).namelist()
    ):
        return None
    spans: dict[str, list[Span]] = defaultdict(list)
    sheet, row, next_row, column = "", 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        if tag == "table:table":
            sheet, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                spans[sheet].append(((row, column), (row + height - 1, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(archive.read("content.xml"), True)
    return spans


if __name__ == "__main__":
    sys.stdout.write(json.dumps(read_sheets(sys.stdin.buffer.read())))
