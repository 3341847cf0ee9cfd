from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError
from openpyxl import Workbook

from game.files.places import workbooks
from game.files.places.found import ReadOptions
from game.files.places.readers import read_places
from game.files.players import read_roster
from world.files.text import File

ROWS = [
    ["Team", "Type", "Name", "Lat", "Lon"],
    ["Duty", "Moon", "Wolf", 50.1, 30.1],
    [None, None, "Ash", 50.2, 30.2],
    ["Freedom", "Flash", "Pike", 50.3, 30.3],
]


def saved(book):
    book.save(content := BytesIO())
    return content.getvalue()


def xlsx():
    book = Workbook()
    hidden, sheet = book.active, book.create_sheet("List")
    hidden.append(["Name", "Lat", "Lon"])
    hidden.sheet_state, book.active = "hidden", 1
    for row in [["Saturday"], *ROWS]:
        sheet.append(row)
    for cells in ("A1:E1", "A3:A4", "B3:B4"):
        sheet.merge_cells(cells)
    return saved(book)


def cell(text, attributes=""):
    attributes += ' office:value-type="string"'
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def row(cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods(*rows):
    spaces = " ".join(f'xmlns:{one}="urn:{one}"' for one in ("office", "table", "text", "style"))
    hidden = (
        '<style:style style:name="h" style:family="table"><style:table-properties table:display="false"/>'
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{hidden}</style:style>"
        '</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Old" '
        f'table:style-name="h">{row(map(cell, ["Name", "Lat", "Lon"]))}</table:table>'
        '<table:table table:name="List">'
        f"{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return packed.getvalue()


def merged_ods():
    spanning = [cell(text, 'table:number-rows-spanned="2"') for text in ROWS[1][:2]]
    return ods(
        row(["<table:table-cell/>"], repeated=3),
        row(map(cell, ROWS[0])),
        row([*spanning, *map(cell, ROWS[1][2:])]),
        row(['<table:covered-table-cell table:number-columns-repeated="2"/>', *map(cell, ROWS[2][2:])]),
        row(map(cell, ROWS[3])),
        # As LibreOffice ends a sheet that has formatted columns.
        row(['<table:table-cell table:number-columns-repeated="1024"/>'], repeated=1_048_000),
    )


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.xlsx", xlsx), ("a.ods", merged_ods), ("a.xls", Path(__file__).with_name("merged.xls").read_bytes)],
)
def test_a_merged_cell_counts_for_its_rows_and_a_hidden_sheet_is_passed_over(name, make):
    teams = {one.name: one.team for one in read_roster(File(name, make())).entrants}
    assert teams == {"Wolf": "Duty", "Ash": "Duty", "Pike": "Freedom"}
    points = read_places(name, make(), ReadOptions()).points
    assert [(one.type_name, one.place.latitude) for one in points] == [
        ("Moon", 50.1),
        ("Moon", 50.2),
        ("Flash", 50.3),
    ]


def test_a_heading_that_is_merged_over_two_rows_is_no_player():
    book = Workbook()
    for cells in (["Name", "Present"], [None, "Saturday"], ["Ann", "x"]):
        book.active.append(cells)
    book.active.merge_cells("A1:A2")
    assert read_roster(File("a.xlsx", saved(book))).names == ["Ann"]


def test_a_few_bytes_that_stand_for_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_MEMORY_BYTES", 100 * 1024 * 1024)
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Name", "Ann"
    repeated = ods(row([cell("x" * 1000, 'table:number-columns-repeated="1000"')], repeated=1000))
    for content in (saved(book), repeated):
        with pytest.raises(ValidationError, match="too many cells"):
            read_roster(File("a", content))
