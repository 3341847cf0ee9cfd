from datetime import timedelta

import pytest

from game.rehearsal.report import rehearse
from tests.support.clock import after
from tests.support.factories import make_artifact, make_quest
from tests.support.rooms import make_collectible, make_item, make_rule
from world.games.actions.games import update_game


def outcome(game):
    (quest,) = rehearse(game, players=1, hours=8, seed=1)["quests"]
    return quest["feasible"], quest["completedShare"]


@pytest.mark.parametrize("wanted", [20, 21, 22])
def test_players_wait_for_an_item_to_evolve(game, clock, wanted):
    make_rule(game, 20, 21, minutes=30)
    make_rule(game, 21, 22, minutes=30)
    make_collectible(game, item=20)
    make_quest(game).objectives.update(item=make_item(game, wanted))
    assert outcome(game) == (True, 1)


@pytest.mark.parametrize("event_start", [None, after(minutes=0)])
@pytest.mark.parametrize("times", [{"duration": timedelta(hours=4)}, {"expires_at": after(hours=4)}])
def test_an_expired_artifact_yields_nothing(game, clock, times, event_start):
    game = update_game(game=game, starts_at=event_start)
    make_artifact(game, respawn_enabled=True, **times)
    make_quest(game)
    assert outcome(game) == (True, 1)
    clock.tick(hours=5)
    assert outcome(game) == (False, 0)
