"""A shared quest is one deed of the team, however large that is."""

import pytest

from game.audit import audit
from tests.support.api import ok
from tests.support.factories import make_type
from tests.support.story import Story
from world.models import TeamXp
from world.scores.queries import team_standings

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


@pytest.mark.parametrize(("rank_by", "score"), [("xp", 10), ("finds", 7)])
def test_the_team_scores_once_and_the_absent_get_nothing(game, gm_api, new_player_api, rank_by, score):
    gm_api.configure(rankBy=rank_by)
    story, apis = Story(gm_api), [new_player_api(name) for name in "ABCDE"]
    finder, program, reader, absent, alone = apis
    story.team("Red", finder, program, reader, absent), story.team("Blue", alone)
    medal = make_type(game, "Medal", value=7)
    make_type(game, "Pebble", value=0)
    goals = [story.collecting(1, "Pebble")]
    quest = story.quest(objectives=goals, shared=True, rewardMoney=5, rewardItemId=str(medal.pk))
    reader.me()
    ok(story.accept(program, quest)), ok(story.accept(alone, quest))
    story.collect(finder, "Pebble"), story.collect(alone, "Pebble")

    game.refresh_from_db()
    assert [one.score for one in team_standings(game)] == [score, score]
    paid = {one.name: (one.xp, one.money, one.bag.filter(item=medal).count()) for one in game.players.all()}
    assert paid == dict.fromkeys("ABCE", (10, 5, 1)) | {"D": (0, 0, 0)}
    story.join(program, None)
    assert audit(game.pk) == []
    TeamXp.objects.all().delete()
    assert "by shared quests" in audit(game.pk)[0]
