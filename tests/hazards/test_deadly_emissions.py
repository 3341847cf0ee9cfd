import pytest

from tests.hazards.life_rig import audited as audited
from tests.hazards.life_rig import is_alive, new_team, place
from tests.hazards.life_rig import walk as walk
from tests.support.api import ok
from world.tracking import positions


def spared(gm_api):
    return [one["playerName"] for one in ok(gm_api.get("spared"))["items"]]


@pytest.mark.parametrize(
    ("meters", "accuracy", "silence", "fate"),
    [
        ([0, 0], 5, 5, "dead"),
        ([120, 120], 5, 5, "safe"),
        ([92, 92], 5, 5, "safe"),
        ([70, 70], 40, 5, "safe"),
        ([120, 120, 0], 5, 5, "safe"),
        ([0, 0, 120], 5, 5, "spared"),
        ([70, 70], 5, 20, "spared"),
        ([0, 0], 5, 40, "spared"),
        ([0, 0], 80, 5, "spared"),
        ([], 5, 5, "spared"),
    ],
)
def test_only_a_sure_position_kills(clock, gm_api, player_api, walk, meters, accuracy, silence, fate):
    place(gm_api, "shelter")
    walk(player_api, *meters, accuracy=accuracy)
    assert ok(gm_api.post("emissions", deadly=True, warningSeconds=silence))["warnings"] == []
    assert player_api.me()["game"]["deadlyEmissionAt"]
    # As for a tick in another process.
    positions.save_batch(), positions.forget([player_api.player.pk])
    clock.tick(seconds=silence)
    assert (is_alive(player_api), bool(spared(gm_api))) == (fate != "dead", fate == "spared")


def test_a_late_tick_kills_nobody(clock, gm_api, player_api, rival_api, walk):
    assert ok(gm_api.post("emissions", deadly=True, warningSeconds=10))["warnings"]
    walk(player_api, 0, 0)
    clock.shift(minutes=5)
    walk(rival_api, 0, 0)
    clock.tick(seconds=1)
    assert len(spared(gm_api)) == 2
    ok(gm_api.post("spared/clear"))
    assert spared(gm_api) == []


@pytest.mark.parametrize("deadly", [True, False])
def test_fast_forward_strikes_now(gm_api, player_api, walk, deadly):
    ok(gm_api.post("emissions", deadly=deadly))
    walk(player_api, 0, 0)
    gm_api.fast_forward(600)
    assert is_alive(player_api) != deadly


def test_a_shelter_protects_only_its_teams(gm_api, player_api, rival_api, walk):
    place(gm_api, "shelter", teamIds=[new_team(gm_api, "Duty", player_api)])
    walk(player_api, 120), walk(rival_api, 120)
    ok(gm_api.post("emissions", deadly=True, warningSeconds=0))
    assert (is_alive(player_api), is_alive(rival_api)) == (True, False)
