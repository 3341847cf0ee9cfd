import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from game.files.player_columns import ROLES
from tests.support.admin import Admin, form_values

PAGE = "/admin/check-in/"


@pytest.fixture
def admin(game):
    return Admin(game)


def names(game):
    return sorted(game.players.values_list("name", flat=True))


def upload(admin, content):
    return admin.post(PAGE, {"file": SimpleUploadedFile("list.csv", content)})


def add(admin, preview, **changes):
    digest = re.search(r'name="add" value="(\w+)', preview.text)[1]
    roles = re.findall(f'value="({"|".join(ROLES)})" selected', preview.text)
    return admin.post(PAGE, form_values(preview.text) | {"add": digest, "columns": roles} | changes)


def test_checking_in_twice_adds_nobody_twice(admin, game):
    preview = admin.post(PAGE, {"pasted": 'Doe, Jane\r\n\r\n "Wolf" <b> \r\ndoe, jane'})
    assert ("<li>&quot;Wolf&quot; &lt;b&gt;</li>" in preview.text, names(game)) == (True, [])
    add(admin, preview)
    add(admin, upload(admin, 'Saturday;\nTeam;Name\nRed;Jörg\nBlue;"Doe, Jane"\n'.encode("cp1252")))
    assert names(game) == ['"Wolf" <b>', "Doe, Jane", "Jörg"]
    assert add(admin, preview, headings="yes").status_code == 302
    assert len(names(game)) == 3


def test_other_choices_are_shown_before_they_add_anybody(admin, game):
    preview = upload(admin, "Name;Team\nAnn;Ян".encode("cp1251"))
    assert "Columns used: Name, Team." in preview.text
    preview = admin.post(PAGE, form_values(preview.text) | {"encoding": "windows-1251"})
    preview = add(admin, preview, columns=["skip", "callsign"])
    assert ("<li>Ян</li>" in preview.text, names(game)) == (True, [])
    add(admin, preview)
    assert names(game) == ["Ян"]


def test_a_wrong_encoding_can_be_put_right(admin):
    preview = upload(admin, "Jörg".encode("cp1252"))
    refused = admin.post(PAGE, form_values(preview.text) | {"encoding": "utf-8"})
    assert "not readable text in utf-8" in refused.text
    assert "<li>Jörg</li>" in admin.post(PAGE, form_values(refused.text) | {"encoding": "windows-1252"}).text


def test_the_page_undoes_the_last_check_in(admin, game):
    add(admin, admin.post(PAGE, {"pasted": "Ann\nBob"}))
    number = re.search(r'name="undo" value="(\d+)', admin.text(PAGE))[1]
    admin.post(PAGE, {"undo": "x"})
    assert names(game) == ["Ann", "Bob"]
    admin.post(PAGE, {"undo": number})
    assert (names(game), 'name="undo"' in admin.text(PAGE)) == ([], False)
