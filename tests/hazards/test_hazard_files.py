import pytest
from django.core.exceptions import ValidationError

from game.files import formats
from game.files.places.planning_choices import Choices
from hazards.models import Hazard
from tests.hazards.test_dose import add
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import ok
from tests.support.factories import HERE, north
from world.files.text import File
from world.games.actions.cloning import clone_game
from world.models import Team


def load(game, content, role="", name="places.csv"):
    return formats.import_files(game, [File(name, content)], Choices(role=role), by="gm")


def table(header, cells):
    return f"name,lat,lng,{header}\nPit,{HERE.latitude},{HERE.longitude},{cells}\n".encode()


def listed(game):
    teams = {str(team.pk): team.name for team in Team.objects.filter(game=game)}
    fields = (
        "kind",
        "name",
        "geometry",
        "anomaly_type",
        "dose_per_minute",
        "visible",
        "wait_seconds",
        "team_ids",
    )
    rows = Hazard.objects.filter(game=game).values_list(*fields)
    return [(*values, [teams[key] for key in team_ids]) for *values, team_ids in rows]


@pytest.fixture
def set_up(game, other_game, gm_api):
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    add(gm_api, visible=False, anomalyType="Fire")
    add(gm_api, kind="base", name="Camp", waitSeconds=5, teamIds=[team])


def test_a_point_with_a_radius_is_a_circle_and_comes_once(game):
    for _time in range(2):
        load(game, table("radius,dose,visible", "30,90,no"), "anomalies")
    pit = Hazard.objects.get()
    assert (pit.kind, pit.name, pit.dose_per_minute, pit.visible) == ("anomaly", "Pit", 90, False)
    assert pit.region.meters_outside(north(40)) == pytest.approx(10, abs=0.2)


@pytest.mark.parametrize(
    ("header", "cells", "role", "problem"),
    [
        ("dose", "5", "anomalies", "needs a radius"),
        ("radius,dose", "9,1.5", "anomalies", "whole number"),
        ("radius,dose", "9,7000", "anomalies", "6000"),
        ("radius,visible", "9,maybe", "shelters", "true or false"),
        ("radius,teams", "9,Duty", "bases", "no team"),
        ("radius", "9", "hazards", "anomaly, shelter or base"),
    ],
)
def test_a_bad_row_is_named(game, header, cells, role, problem):
    with pytest.raises(ValidationError, match=f"row 2.*{problem}"):
        load(game, table(header, cells), role)
    assert not Hazard.objects.exists()


@pytest.mark.parametrize("suffix", [".csv", ".geojson", ".kml", ".gpx", ".zip"])
def test_an_export_comes_back(game, other_game, set_up, suffix):
    if suffix != ".zip":
        Team.objects.create(game=other_game, name="Duty")
    load(other_game, formats.export(game, f"game{suffix}"), name=f"game{suffix}")
    assert listed(other_game) == listed(game)


def test_a_clone_has_them(game, set_up):
    assert listed(clone_game(source=game, name="Next", slug="next", starts_at=None)) == listed(game)


def test_the_admin_edits_one(game, set_up):
    admin, camp = Admin(game), Hazard.objects.get(kind="base")
    before = listed(game)
    admin.save(page_of(camp), wait_seconds=7)
    assert listed(game) == [before[0], (*before[1][:6], 7, ["Duty"])]
    assert "after 7 s" in admin.text(list_of(Hazard))
