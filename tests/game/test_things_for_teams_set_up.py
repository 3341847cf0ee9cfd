"""Teams and phases of artifacts, NPC points and tags: in the admin, the console, clones and files."""

import pytest

from artifacts.models import Artifact
from spawns.models import SpawnPoint
from tags.actions import make_tags
from tags.models import Tag
from tests.support.admin import Admin, list_of, page_of
from tests.support.factories import make_artifact
from tests.support.npcs import make_point, reread
from world.phases.actions import phases
from world.surfaces.console import layers
from world.teams import actions as teams

pytestmark = pytest.mark.usefixtures("clock")

MAKERS = {
    Artifact: make_artifact,
    SpawnPoint: make_point,
    Tag: lambda game, **values: make_tags(game=game, **values)[0],
}
each_model = pytest.mark.parametrize("model", MAKERS, ids=lambda model: model.__name__)


@pytest.fixture
def red(game):
    return str(teams.create_team(game=game, name="Red").pk)


@pytest.fixture
def night(game):
    return phases.create_phase(game=game, name="Night")


@each_model
def test_a_simple_game_is_not_asked(game, model):
    row, admin = MAKERS[model](game), Admin(game)
    for url in (page_of(row), f"{list_of(model)}add/", list_of(model)):
        page = admin.text(url)
        assert not [
            word for word in ("team_ids", 'name="phase"', "column-teams", "column-phase") if word in page
        ]


@each_model
def test_the_form_and_the_list(game, model, red, night):
    row, other, admin = MAKERS[model](game), MAKERS[model](game), Admin(game)
    admin.save(page_of(row), team_ids=[red], phase=night.pk)
    assert (reread(row).team_ids, reread(row).phase) == ([red], night)
    for query, listed in ((f"team={red}", row), ("team=-", other), (f"phase__id__exact={night.pk}", row)):
        assert list(admin.get(f"{list_of(model)}?{query}", follow=True).context["cl"].result_list) == [listed]
    admin.save(page_of(row), team_ids=None, phase="")
    assert (reread(row).team_ids, reread(row).phase) == ([], None)


@each_model
def test_editing_together(game, model, red, night):
    rows, admin = [MAKERS[model](game) for _ in range(2)], Admin(game)

    def edit(**changes):
        admin.run_action("edit_selected", *rows, apply=1, **changes)
        return [(row.team_ids, row.phase) for row in map(reread, rows)]

    assert edit(team_ids=[red]) == [([red], None)] * 2
    assert edit(phase=night.pk) == edit(team_ids=["-", red]) == [([red], night)] * 2
    assert edit(team_ids=["-"], phase="-") == [([], None)] * 2


@each_model
def test_the_console_says_whose_it_is_and_that_it_waits(game, model, red, night):
    MAKERS[model](game, team_ids=[red], phase=night)
    (row,) = next(layer for layer in layers() if layer.model is model).read(game, None)
    assert (row["teamIds"], row["phase"], row["outsidePhase"]) == ([red], "Night", True)
