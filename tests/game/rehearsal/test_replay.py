"""A rehearsal's actions, done again through the HTTP API. Only fast-forward moves the game's timers."""

from collections import Counter

import pytest

from artifacts.models import Pickup
from game.rehearsal.script import read_script
from game.rehearsal.simulation import simulate
from tests.support.api import ok
from tests.support.factories import make_artifact, make_quest, make_type, north
from tests.support.npcs import make_point, make_template, reread, strike
from tests.support.rooms import make_collectible, make_rule, take
from world.quests.models import QuestRun


def redo(step, api, gm_api):
    row = step.spot.row
    before = Counter(api.bag().values())
    if step.spot.kind == "artifact":
        # The server rolls its own positions.
        ok(api.complete(gm_api.reread({"id": row.pk})))
    elif step.spot.kind == "npc":
        for _ in range(step.spot.blows):
            ok(strike(api, reread(row)))
    else:
        ok(api.post(f"rooms/{row.room.number}/enter"))
        ok(take(api, row.room.number, row.number))
    return list(Counter(api.bag().values()) - before)


@pytest.mark.usefixtures("clock")
@pytest.mark.slow
def test_the_server_gives_the_same_pickups(game, gm_api, new_player_api):
    gm_api.configure(inventorySlots=3, attackCooldownSeconds=0)
    game.refresh_from_db()
    make_artifact(game, respawn_enabled=True, respawn_delay_minutes=10)
    limited = make_artifact(
        game, north(200), "Flash", respawn_enabled=True, respawn_delay_minutes=5, max_respawns=2
    )
    make_point(
        game,
        north(100),
        make_template(game, hit_points=25, loot=make_type(game, "Tail")),
        respawn_seconds=900,
    )
    make_collectible(game, respawn=12)
    make_rule(game, 20, 21, minutes=0.25)
    quests = [make_quest(game, {"Moonlight": 2}), make_quest(game, {"Flash": 2, "Tail": 1})]
    script, steps = read_script(game, 1), []
    crowd = simulate(script, 3, 1, on_take=steps.append)
    apis = [new_player_api(f"Player {n}") for n in range(3)]
    for api in apis:
        for quest in quests:
            ok(api.accept(quest))

    holds = [(step.claimed_at, False, step) for step in steps if step.spot.kind == "artifact"]
    now = 0
    for at, is_end, step in sorted(holds + [(one.at, True, one) for one in steps], key=lambda one: one[:2]):
        if int(at) > now:
            gm_api.fast_forward(int(at) - now)
            now = int(at)
        api = apis[step.player]
        if not is_end or step.spot.kind != "artifact":
            for _ in range(step.discards):
                ok(api.post(f"inventory/{min(api.bag())}/discard"))
        if is_end:
            assert redo(step, api, gm_api) == [script.name(step.targets[-1])]
        else:
            ok(api.start(gm_api.reread({"id": step.spot.row.pk})))

    assert {step.spot.kind for step in steps} == {"artifact", "npc", "collectible"}
    assert any(step.discards for step in steps)
    assert Counter(Pickup.objects.values_list("player", "artifact")) == Counter(
        (apis[step.player].player.pk, step.spot.row.pk) for _at, _is_end, step in holds
    )
    assert gm_api.state({"id": limited.pk}) == "extracted"
    finished = {(run.player_id, str(run.quest_id)) for run in QuestRun.objects.filter(completions=1)}
    assert finished
    assert finished == {(apis[one.number].player.pk, key) for one in crowd.walkers for key in one.finished_at}
