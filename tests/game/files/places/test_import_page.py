"""The import page in a GM's words, and bad rows."""

import json
import re
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from artifacts.models import Artifact
from game.files.offers import Offers
from game.files.places.found import ReadOptions
from game.files.places.readers import read_places
from tests.support.admin import Admin

PAGE = "/admin/import/"
SPOTS = """Title,Type,Breite,Länge,Radius
Mill,Flash,50.001,30.001,5
Bunker,Flash,50.002,30.002,ten
Bridge,Flash,ask Uwe,30.003,5
Tower,,50.004,30.004,5
"""


@pytest.fixture
def upload(game, settings, tmp_path):
    settings.DATA_DIR, admin = tmp_path, Admin(game)

    def post(text="", name="a.csv", page=PAGE, **fields):
        files = {"files": SimpleUploadedFile(name, text.encode())} if text else {}
        return admin.post(page, {"_game": game.slug, **files, **fields})

    return post


def test_the_page_skips_bad_rows_only_when_asked(upload):
    first = upload(SPOTS)
    assert (first.context["ticket"], len(first.context["problems"])) == (None, 3)
    assert "Skip the bad rows (3)" in first.text
    assert first.context["preview"].pickers[2] == ("Breite", ["50.001", "50.002", "ask Uwe"], "lat")
    assert '<option value="lnglat">Longitude, then latitude' in first.text
    second = upload(upload=first.context["upload"], role="artifacts", skip_bad_rows="on")
    assert "row 4 (Bridge)" in second.text
    upload(ticket=second.context["ticket"], role="artifacts", skip_bad_rows="on")
    assert Artifact.objects.count() == 1


def test_the_command_names_the_rows_that_it_skips(game, tmp_path):
    path, out = tmp_path / "a.csv", StringIO()
    path.write_text(SPOTS, "utf-8")
    command = ["importfile", "--game", game.slug, path, "--as", "artifacts"]
    with pytest.raises(CommandError, match="row 3"):
        call_command(*command)
    assert not Artifact.objects.exists()
    call_command(*command, "--skip-bad-rows", stdout=out)
    assert re.findall(r"row \d \((\w+)\): ", out.getvalue()) == ["Bunker", "Bridge", "Tower"]
    assert Artifact.objects.count() == 1


def test_a_record_of_several_places_is_skipped_whole():
    parts = [{"type": "Point", "coordinates": [30, 50]}, {"type": "Point", "coordinates": [30, 500]}]
    content = json.dumps({"type": "GeometryCollection", "geometries": parts}).encode()
    found = read_places("a.geojson", content, ReadOptions(skip_bad_rows=True))
    assert (found.points, len(found.bad_rows)) == ([], 1)


@pytest.mark.parametrize(
    "text",
    [
        "Spot,A,B\nMill,50.1,30.1",
        "Callsign,A,B\nDog,50.1234,30.1234",
        "x,y\n500000,5538630",
        "x,y\n30.1,50.1",
    ],
)
def test_places_stay_here_and_no_flag_is_named(upload, text):
    page = upload(text)
    assert "What each column holds" in page.text
    assert page.context["problems"]
    assert not re.search(r"--(columns|crs|type|as)\b", page.text)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "Anna Berg\nBen Kolb"), ("a.csv", "First name,Last name,Price,Tax\nAnna,Berg,25.00,3.99")],
)
def test_a_list_of_players_leads_to_check_in(upload, tmp_path, name, text):
    ticket = upload(text, name).context["players_ticket"]
    assert not any(b"Anna" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert upload(page="/admin/check-in/", ticket=ticket).context["added"][0].player.name == "Anna Berg"


def test_what_the_game_uses_comes_first(game):
    game.options = ["control-points", "landmarks"]
    offers = Offers(game)
    first, rest = ([name for name, _label in group.options] for group in offers.roles())
    assert first == ["", "landmarks", "control-points", "boundary", "no-go"]
    assert {"artifacts", "anomalies", "quest"} <= set(rest)
    assert (offers.point_role, offers.other_exports) == ("control-points", ["collectibles.toml"])
