"""Work for every player takes a few statements, or gives way between batches."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from game.audit import audit
from tests.support.api import ok
from tests.support.factories import make_artifact
from world.engine import batches
from world.engine.lock import locked
from world.items import actions as items
from world.models import BagEntry, Job, Player
from world.players.actions import check_in
from world.quests.actions import quests
from world.quests.models import QuestRun
from world.teams import actions as teams

SIZE = 60


@pytest.fixture
def crowd(game):
    names = [f"Player {number}" for number in range(SIZE)]
    players = check_in(game=game, names=names, teams=dict.fromkeys(names, "Duty"))[0]
    game.players.update(first_opened_at=timezone.now())
    return players


@pytest.fixture
def prize(game):
    return {"rewardXp": 5, "rewardMoney": 7, "rewardItemId": str(make_artifact(game).type_id)}


def win_together(gm_api, crowd, prize):
    objectives = [{"kind": "confirm", "text": "Win"}]
    quest = ok(gm_api.post("quests", title="Win", shared=True, assigned=True, objectives=objectives, **prize))
    with CaptureQueriesContext(connection) as queries:
        ok(gm_api.post(f"players/{crowd[0].pk}/quests/{quest['id']}/confirm"))
    return len(queries)


def test_a_team_is_paid_in_a_few_statements(game, gm_api, crowd, prize):
    assert win_together(gm_api, crowd, prize) < 2 * SIZE
    assert win_together(gm_api, crowd, prize) < 2 * SIZE
    assert set(Player.objects.values_list("xp", "money")) == {(10, 14)}
    assert sorted(BagEntry.objects.values_list("slot", flat=True)) == [1] * SIZE + [2] * SIZE
    assert list(crowd[0].team.xp_tallies.values_list("xp", flat=True)) == [5, 5]
    assert audit(game.pk) == []


@pytest.fixture(params=["at once", "in batches"])
def _either_way(request, monkeypatch):
    if request.param == "in batches":
        monkeypatch.setattr(items, "ROWS_A_STATEMENT", 7)
        monkeypatch.setattr(quests, "RUNS_AT_ONCE", 7)


@pytest.mark.usefixtures("_either_way")
def test_larger_bags_take_waiting_rewards_as_far_as_they_fit(game, gm_api, crowd, prize):
    ok(gm_api.patch("game", inventorySlots=1))
    for _quest in range(3):
        win_together(gm_api, crowd, prize)
    with locked(game.pk) as lock:
        lock.game.inventory_slots = 2
        lock.game.save()
        items.follow_bag_size(lock, {"inventory_slots"})
    assert [BagEntry.objects.filter(slot=slot).count() for slot in (1, 2, None)] == [SIZE] * 3
    assert game.events.filter(kind="bag.rewarded").count() == 2 * SIZE


@pytest.mark.usefixtures("_either_way")
def test_an_easier_quest_gives_its_places_to_those_who_began_first(game, gm_api, crowd, prize):
    goal = {"kind": "collect", "targetId": prize["rewardItemId"]}
    quest = ok(
        gm_api.post("quests", title="Two", maxCompletions=40, objectives=[goal | {"count": 2}], **prize)
    )
    for player in crowd:
        QuestRun.objects.create(quest_id=quest["id"], player=player, tally={goal["targetId"]: 1})
    ok(gm_api.patch(f"quests/{quest['id']}", objectives=[goal | {"count": 1}]))
    assert set(Player.objects.filter(xp=5)) == set(crowd[:40])
    assert game.quests.get().places_left == 0


@pytest.mark.django_db(transaction=True)
def test_deleting_a_large_team_can_be_done_again_after_a_crash(game, crowd, monkeypatch):
    team, move = crowd[0].team, teams._move
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0)

    def crash_half_way(lock, player, to):
        if team.players.count() == SIZE // 2:
            raise RuntimeError
        move(lock, player, to)

    with monkeypatch.context() as broken:
        broken.setattr(teams, "_move", crash_half_way)
        with pytest.raises(RuntimeError):
            teams.delete_team(team=team)
    assert (team.players.count(), Job.objects.get().interrupted) == (SIZE // 2, True)
    teams.delete_team(team=team)
    assert not game.teams.exists()
    assert game.events.filter(kind="player.changed_team").count() == SIZE
