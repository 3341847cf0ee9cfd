import pytest
from django.db import connection

from game.files.players import import_players
from tests.game.files.test_check_in_page import PAGE, add, upload
from tests.game.files.test_team_column import table
from tests.support.admin import Admin, form_values
from tests.support.api import invalid_fields, ok
from tests.support.crew import Crew
from world.models import PlayerDetails

SHEET = b"Email,Name,Callsign,Phone,Medical,Paid,Diet\nann@x.org,Ann Lee,Wolf,0170 1234567,Asthma,,Halal"


def stored(settings):
    """Every file in the data folder and every row of the database."""
    texts = [path.read_bytes().decode("latin-1") for path in settings.DATA_DIR.rglob("*") if path.is_file()]
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(name)}")
            texts.append(str(cursor.fetchall()))
    return "".join(texts)


def test_only_what_is_ticked_is_kept_anywhere(game, settings, tmp_path):
    settings.DATA_DIR, admin = tmp_path, Admin(game)
    admin.post(PAGE, form_values(upload(admin, SHEET).text) | {"cancel": ""})
    preview = upload(admin, SHEET)
    assert [name for name in form_values(preview.text) if "keep" in name] == ["keep-1", "keep-3", "keep-4"]
    assert "Asthma" not in stored(settings)
    add(admin, preview, **{"keep-4": [], "keep-5": "on"})
    assert PlayerDetails.objects.get().values == {"realName": "Ann Lee", "phone": "0170 1234567", "Paid": ""}
    everything = stored(settings) + str(dict(admin.session))
    assert [word for word in ("Ann Lee", "Asthma", "Halal", "ann@x.org") if word in everything] == ["Ann Lee"]
    assert list(tmp_path.glob("pending-imports/*")) == []


def test_a_plain_list_of_names_leaves_no_details(game):
    import_players(game, [table("Name,Team\nAnn Lee,Red")])
    import_players(game, [table(SHEET.decode())], keep=[])
    assert not PlayerDetails.objects.exists()


def test_a_marshals_correction_outlives_the_list_given_again(game):
    marshal, sheet = Crew(game, "marshal"), table(SHEET.decode())
    import_players(game, [sheet])
    route = f"players/{game.players.get().pk}"
    ok(marshal.patch(route, details={"phone": "0171 999999", "Waiver": "yes"}))
    import_players(game, [sheet], keep=["name", "Phone", "Diet"])
    expected = {"realName": "Ann Lee", "phone": "0171 999999", "Waiver": "yes", "Diet": "Halal"}
    assert ok(marshal.patch(route, details={"medical": None}))["details"] == expected
    assert [one["details"] for one in ok(marshal.get("players"))["items"]] == [expected]
    ok(marshal.patch(route, details=dict.fromkeys(expected)))
    assert (ok(marshal.get(route))["details"], PlayerDetails.objects.count()) == ({}, 0)


def test_a_second_row_loses_no_medical_note(game):
    import_players(game, [table("Callsign,Medical\nWolf,Asthma\nWolf,Nuts\nWolf,")])
    assert PlayerDetails.objects.get().values == {"medical": "Asthma; Nuts"}


@pytest.mark.parametrize("details", [{"": "a"}, {"a" * 101: "a"}, dict.fromkeys(map(str, range(51)), "a")])
def test_bad_details_change_nothing(gm_api, player, details):
    assert "details" in invalid_fields(gm_api.patch(f"players/{player.pk}", name="Other", details=details))
    assert "details" in invalid_fields(gm_api.post("players", name="Other", details=details))
    assert [one["name"] for one in ok(gm_api.get("players"))["items"]] == [player.name]
