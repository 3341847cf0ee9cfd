import pytest
from django.db import IntegrityError

from spawns.actions import placing
from spawns.actions.integrity import check_integrity
from spawns.models import Npc, Repair, SpawnPoint
from tests.support.admin import Admin, list_of
from tests.support.api import ok
from tests.support.clock import START, after
from tests.support.npcs import live_count, make_point, reread, strike

TIMER = dict.fromkeys(("next_spawn_at", "timer_at", "due_at"), START)


@pytest.fixture
def point(game, clock):
    return make_point(game)


def test_the_database_refuses_a_second_live_npc(point):
    with pytest.raises(IntegrityError):
        Npc.objects.create(point=point, hit_points=1, max_hit_points=1, spawned_at=START)


def test_a_vanished_npc_is_replaced_after_the_usual_wait(game, point, clock, caplog):
    Npc.objects.all().delete()
    assert (check_integrity(), check_integrity()) == (1, 0)
    assert reread(point).next_spawn_at == after(seconds=120)
    clock.tick(seconds=120)
    assert live_count() == 1
    total = "Integrity check repaired 1 spawn record(s)"
    page = Admin(game).text(list_of(Repair))
    assert total in caplog.text and total in page and "The NPC had vanished" in page


@pytest.mark.parametrize("damage", [TIMER, {"current_npc_id": None}, {"state": "WaitingToSpawn"}])
def test_no_repair_orphans_a_live_npc(point, damage):
    SpawnPoint.objects.update(**damage)
    assert check_integrity() == 1
    mended = reread(point)
    assert (mended.state, mended.current_npc_id, mended.due_at) == ("Alive", point.current_npc_id, None)


def test_a_timer_that_fires_on_an_occupied_point_is_skipped(point, clock, caplog):
    SpawnPoint.objects.update(**TIMER)
    clock.tick(seconds=1)
    assert (Npc.objects.get().pk, reread(point).due_at) == (point.current_npc_id, None)
    assert "SKIPPING" in caplog.text


def test_a_forced_spawn_on_an_occupied_point_is_skipped(point, caplog):
    assert not placing.respawn_now(point=point)
    assert Npc.objects.count() == 1
    assert "SKIPPING" in caplog.text


def test_a_link_to_a_dead_npc_blocks_nothing(point, caplog):
    Npc.objects.update(alive=False)
    assert placing.respawn_now(point=point)
    assert live_count() == 1
    assert "was cleared" in caplog.text


def test_a_death_on_a_point_in_the_wrong_state_repairs_it(point, player_api, clock, caplog):
    SpawnPoint.objects.update(state="WaitingToSpawn", current_npc_id=None)
    ok(strike(player_api, point))
    assert "NPC death state mismatch" in caplog.text
    assert check_integrity() == 0
    clock.tick(seconds=120)
    assert live_count() == 1
