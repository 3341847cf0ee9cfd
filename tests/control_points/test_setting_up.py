import pytest

from control_points.models import ControlPoint
from game.audit import audit
from game.files import formats
from game.files.places.planning_choices import Choices
from game.rehearsal.report import rehearse
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import ok
from tests.support.areas import make_area
from tests.support.factories import HERE, make_game, north
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.games.actions.resetting import reset_play

TERMS = {"radiusMeters": 35, "captureSeconds": 90, "pointsPerMinute": 4, "respawn": True, "usesInARow": 2}


@pytest.fixture
def held(clock, gm_api):
    point = ok(gm_api.post("control-points", name="Hill", **HERE._asdict(), **TERMS))
    team = ok(gm_api.post("teams", name="Red"))["id"]
    return ok(gm_api.post(f"control-points/{point['id']}/owner", teamId=team))


@pytest.mark.parametrize("suffix", ["csv", "geojson", "kml", "zip", "clone"])
def test_the_set_up_travels_and_the_owner_and_the_code_do_not(game, held, suffix):
    if suffix == "clone":
        copy = clone_game(source=game, name="Next", slug="next", starts_at=None)
    else:
        copy, name = make_game("next"), f"game.{suffix}"
        formats.import_files(copy, [File(name, formats.export(game, name))], Choices(), by="gm")
    point = ControlPoint.objects.get(game=copy)
    terms = (
        point.radius_meters,
        point.capture_seconds,
        point.points_per_minute,
        point.respawn,
        point.uses_in_a_row,
    )
    assert (point.name, terms, point.owner) == ("Hill", tuple(TERMS.values()), None)
    assert point.printed_sign_code != held["signCode"]


def test_resetting_play_frees_it_and_keeps_its_sign(clock, game, gm_api, held):
    clock.shift(seconds=600)
    game.refresh_from_db()
    reset_play(game=game)
    point = ok(gm_api.get(f"control-points/{held['id']}"))
    assert (point["ownerTeamId"], point["signCode"]) == (None, held["signCode"])
    assert [team["score"] for team in ok(gm_api.get("scoreboard"))["teams"]] == [0]
    assert audit(game.pk) == []


def test_the_audit_finds_an_owner_that_the_history_does_not_know(game, held):
    ControlPoint.objects.update(owner=None)
    assert "but the history says Red" in str(audit(game.pk))


def test_the_rehearsal_says_what_it_is_worth_and_what_is_amiss(game, gm_api, held):
    ok(gm_api.post("control-points", name="Mill", **north(30)._asdict()))
    report = rehearse(game, players=4, hours=2, seed=1)
    assert any("Hill is worth at most 474 points" in line for line in report["assumptions"])
    assert ["fewer than two" in report["problems"][0], "overlap" in report["problems"][1]] == [True, True]


def test_the_admin_page_and_the_signs(game):
    make_area(game, "no-go", 500, 500, 600, 600)
    gm = Admin(game)
    gm.save(f"{list_of(ControlPoint)}add/", name="<Hill>", latitude="50.1, 30.4")
    gm.save(page_of(ControlPoint.objects.get()), capture_seconds=45)
    point, signs = ControlPoint.objects.get(), gm.text("/admin/check-in/control-points/")
    assert point.capture_seconds == 45 and point.printed_sign_code in signs and "&lt;Hill&gt;" in signs
