import pytest

from game.audit import audit
from tags.actions import make_tags
from tests.support.api import ok, refusal
from world.engine.flaws import flaws_of
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.objectives import Goal


@pytest.fixture
def tag(game):
    return make_tags(game=game, xp=5, text="North", mode="per-player")[0]


@pytest.fixture
def quest(game, tag):
    return quests.save_quest(
        quest=Quest(game=game), goals=[Goal(tag, 1, "scan")], title="Look", reward_xp=100
    )


def scan(api, tag):
    return api.post("tags/claim", code=tag.code)


def test_only_its_own_tag_finishes_the_quest(game, player_api, quest, tag):
    ok(player_api.accept(quest))
    ok(scan(player_api, make_tags(game=game)[0]))
    assert player_api.me()["player"]["xp"] == 0
    ok(scan(player_api, tag))
    assert player_api.me()["player"]["xp"] == 105


def test_a_tag_found_before_the_quest_counts_again_but_pays_once(game, player_api, quest, tag):
    ok(scan(player_api, tag))
    assert refusal(scan(player_api, tag)) == "NOT_AVAILABLE"
    ok(player_api.accept(quest))
    assert ok(scan(player_api, tag)) == {"name": None, "slot": None, "xp": 0, "text": "North"}
    assert refusal(scan(player_api, tag)) == "NOT_AVAILABLE"
    assert player_api.me()["player"]["xp"] == 105
    assert not audit(game.pk)


def test_typing_the_code_again_does_not_repeat_a_quest(game, player_api, tag):
    goals = [Goal(tag, 1, "scan")]
    quest = quests.save_quest(quest=Quest(game=game), goals=goals, title="Look", reward_xp=9, repeatable=True)
    ok(player_api.accept(quest))
    ok(scan(player_api, tag))
    ok(player_api.accept(quest))
    assert refusal(scan(player_api, tag)) == "NOT_AVAILABLE"
    assert player_api.me()["player"]["xp"] == 5 + 9


@pytest.mark.parametrize(
    ("mode", "values", "flaw"),
    [
        ("once", {}, "nobody else can finish"),
        ("once", {"max_completions": 1}, None),
        ("per-player", {"repeatable": True}, "a second time"),
        ("per-player", {}, None),
    ],
)
def test_a_quest_that_its_tag_cannot_serve_is_named(game, mode, values, flaw):
    goals = [Goal(make_tags(game=game, mode=mode)[0], 1, "scan")]
    quest = quests.save_quest(quest=Quest(game=game), goals=goals, title="Look", **values)
    assert [flaw in one for one in flaws_of(game, quest)] == ([True] if flaw else [])
