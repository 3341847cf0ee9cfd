"""A quest names its targets, so it is for no team that one of them is hidden from."""

import pytest
from django.core.exceptions import ValidationError

from game.files.whole.exporting import export_game
from tags.actions import edit_tag, make_tags
from tags.models import Tag
from tests.game.files.test_whole_game import changed, load
from tests.support.admin import Admin, page_of
from tests.support.api import invalid_fields
from tests.support.factories import make_game, make_type
from tests.support.story import Story
from tests.support.traders import open_trader
from traders.actions.editing import update_trader
from traders.models import Trader
from world.engine.flaws import flaws_of
from world.games.actions.cloning import clone_game
from world.quests.models import Quest


@pytest.fixture
def story(gm_api):
    return Story(gm_api)


@pytest.fixture
def teams(story, player_api, rival_api):
    return story.team("Red", player_api), story.team("Blue", rival_api)


@pytest.fixture(params=["trader", "tag"])
def target(request, game, gm_api, teams):
    """Something for Red, and an objective that names it."""
    if request.param == "tag":
        (tag,) = make_tags(game=game, mode="per-player", team_ids=[teams[0]])
        return tag, {"kind": "scan", "targetId": str(tag.pk)}
    made = open_trader(gm_api, teamIds=[teams[0]])
    goal = {"kind": "deliver", "targetId": str(make_type(game).pk), "traderId": made["id"]}
    return Trader.objects.get(), goal


def edit(row, **values):
    """Through the action behind its routes and its forms."""
    return edit_tag(tag=row, **values) if isinstance(row, Tag) else update_trader(trader=row, **values)


def refuses(row, *team_ids):
    with pytest.raises(ValidationError, match="must not know of"):
        edit(row, team_ids=sorted(team_ids))


def test_neither_side_can_be_set_to_show_it(game, story, gm_api, teams, target):
    (row, goal), (red, blue) = target, teams
    for wrong in ([], [blue], [red, blue]):
        assert invalid_fields(story.try_quest(objectives=[goal], teamIds=wrong)) == {"teamIds"}
    quest = story.quest(objectives=[goal], teamIds=[red])
    assert invalid_fields(gm_api.patch(f"quests/{quest['id']}", teamIds=[]))
    refuses(row, blue)
    gm = Admin(game)
    for page in (page_of(row), page_of(Quest.objects.get())):
        assert "must not know of" in gm.submit(page, team_ids=[blue]).text
    assert Quest.objects.get().team_ids == type(row).objects.get().team_ids == [red]
    edit(row, team_ids=[])
    story.edit(quest, teamIds=[])
    refuses(row, red, blue)


def test_a_file_is_held_to_it(game, story, teams, target):
    story.quest(objectives=[target[1]], teamIds=[teams[0]])
    content = changed(export_game(game), lambda held: held["tables"]["world.Quest"][0].update(team_ids=[]))
    with pytest.raises(ValidationError, match="must not know of"):
        load(make_game("copy"), content)


def test_an_older_game_keeps_working_and_keeps_the_name(game, story, player_api, rival_api, teams, target):
    row, goal = target
    quest = story.quest(objectives=[goal], teamIds=[teams[0]])
    Quest.objects.update(team_ids=[])
    assert str(row) in str(player_api.me()["quests"])
    assert str(row) not in str(rival_api.me())

    (warning,) = story.edit(quest, title="Renamed", objectives=[goal])["warnings"]
    edit(row, **{"xp" if isinstance(row, Tag) else "buy_percent": 5})
    load(imported := make_game("imported"), export_game(game))
    assert (
        flaws_of(imported)
        == flaws_of(clone_game(source=game, slug="copy", name="Copy", starts_at=None))
        == [warning]
    )
    refuses(row, teams[1])
    edit(row, team_ids=sorted(teams))
