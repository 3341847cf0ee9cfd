import pytest
from django.core.exceptions import ValidationError

from game.files import formats
from game.files.places.planning_choices import Choices
from landmarks import actions
from landmarks.models import Landmark
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import GmApi, invalid_fields, ok
from tests.support.areas import make_area
from tests.support.factories import HERE, make_game, north
from tests.support.feed_rig import FeedRig
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.models import Team


def place(gm_api, name="Bar", at=HERE, **fields):
    return ok(gm_api.post("landmarks", name=name, **at._asdict(), **fields))


def load(game, content, name="places.csv", role="landmarks"):
    return formats.import_files(game, [File(name, content)], Choices(role=role), by="gm")


def listed(game):
    teams = {str(team.pk): team.name for team in Team.objects.filter(game=game)}
    rows = Landmark.objects.filter(game=game)
    return [(one.name, one.symbol, sorted(teams[key] for key in one.team_ids)) for one in rows]


def test_it_is_seen_from_anywhere_and_leaves_the_detector_alone(gm_api, player_api):
    gm_api.configure(markers="quest")
    place(gm_api, symbol="bar")
    for where in (north(5000), HERE):
        player_api.locate(where)
        seen = player_api.me()
        assert [(one["kind"], one["name"], one["symbol"]) for one in seen["markers"]] == [
            ("landmark", "Bar", "bar")
        ]
        assert seen["signal"] == 0


def test_maps_follow_its_teams(game, gm_api, player, player_api):
    duty, freedom = (ok(gm_api.post("teams", name=name))["id"] for name in ("Duty", "Freedom"))
    ok(gm_api.patch(f"players/{player.pk}", teamId=duty))
    rig = FeedRig(game)
    pda = rig.join(player)
    route = f"landmarks/{place(gm_api, teamIds=[freedom])['id']}"
    for teams, count in (([freedom], 0), ([duty, freedom], 1), ([freedom], 0), ([], 1)):
        ok(gm_api.patch(route, teamIds=teams))
        rig.catch_up()
        assert len(pda.markers) == len(player_api.me()["markers"]) == count
    ok(gm_api.delete(route))
    rig.catch_up()
    assert not pda.markers


@pytest.mark.parametrize(
    "bad", [{"name": ""}, {"name": "x" * 61}, {"symbol": "ufo"}, {"latitude": 91}, {"teamIds": ["0" * 32]}]
)
def test_bad_input(gm_api, bad):
    assert invalid_fields(gm_api.post("landmarks", **{"name": "Bar", **HERE._asdict(), **bad})) == set(bad)


def test_their_number_is_limited(game, gm_api, monkeypatch):
    monkeypatch.setattr(actions, "MOST_LANDMARKS", 1)
    place(gm_api)
    assert gm_api.post("landmarks", name="Inn", **HERE._asdict()).status_code == 422
    with pytest.raises(ValidationError, match="at most 1 landmarks"):
        load(game, b"name,lat,lng\nInn,50.2,30.4\n")


def test_a_file_may_name_teams_and_places_off_the_field(game, gm_api):
    make_area(game, "boundary", -200, -200, 200, 200)
    for name in ("Duty", "Free, at last"):
        ok(gm_api.post("teams", name=name))
    content = b'name,lat,lng,symbol,team\nBar,50.13,30.46,Bar,\nHQ,50.14,30.46,,"duty; Free, at last"\n'
    load(game, content)
    assert not load(game, content).changes_anything
    assert listed(game) == [("Bar", "bar", []), ("HQ", "flag", ["Duty", "Free, at last"])]


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("HQ,50,30,,Monolith", "no team"),
        ("HQ,50,30,,;", "no team"),
        ("HQ,50,30,ufo,", "no symbol"),
        (",50,30,,", "a name"),
    ],
)
def test_a_bad_row_imports_nothing(game, row, problem):
    with pytest.raises(ValidationError, match=problem):
        load(game, f"name,lat,lng,symbol,teams\nBar,51,30,,\n{row}\n".encode())
    assert listed(game) == []


@pytest.mark.parametrize("suffix", ["csv", "geojson", "kml", "gpx", "zip", "clone"])
def test_they_travel_with_their_teams(game, gm_api, suffix):
    place(gm_api, "=HQ", symbol="camp", teamIds=[ok(gm_api.post("teams", name="@Duty"))["id"]])
    place(gm_api, at=north(50))
    if suffix == "clone":
        copy = clone_game(source=game, name="Next", slug="next", starts_at=None)
    else:
        copy, name = make_game("next"), f"game.{suffix}"
        if suffix != "zip":
            ok(GmApi(copy).post("teams", name="@Duty"))
        load(copy, formats.export(game, name), name, role="")
    assert sorted(listed(copy)) == [("=HQ", "camp", ["@Duty"]), ("Bar", "flag", [])]


def test_the_admin_page(game, gm_api):
    gm, add = Admin(game), f"{list_of(Landmark)}add/"
    assert "team_ids" not in gm.text(add)
    gm.save(add, name="Bar", latitude="50.1, 30.4")
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    gm.save(page_of(Landmark.objects.get()), symbol="bar", team_ids=[team])
    assert listed(game) == [("Bar", "bar", ["Duty"])]
