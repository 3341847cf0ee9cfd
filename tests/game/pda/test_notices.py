import pytest

from tests.support.api import ok
from tests.support.factories import HERE, make_player, make_quest, north
from tests.support.feed_rig import FeedRig

pytestmark = pytest.mark.usefixtures("clock", "no_hold")


@pytest.mark.parametrize(
    ("markers", "place", "told"),
    [("all", north(199), True), ("all", north(201), False), ("all", None, False), ("quest", HERE, False)],
)
def test_a_return_is_announced_within_200_m(clock, game, gm_api, player_api, markers, place, told):
    gm_api.configure(markers=markers)
    player_api.pick_up(gm_api.spawn(respawnEnabled=True, respawnRadiusMeters=0))
    rig, watcher = FeedRig(game), make_player(game, "Watcher")
    pda = rig.join(watcher)
    clock.tick(minutes=30)
    if place:
        rig.move(watcher, place)
    rig.catch_up()
    rig.catch_up()
    assert pda.notices == ["New artifact detected!"] * told
    assert len(pda.markers) == (markers == "all")


def test_only_the_finisher_hears_of_a_quest(game, gm_api, player, player_api, rival_api):
    ok(player_api.accept(make_quest(game, {"Moonlight": 1})))
    artifact, rig = gm_api.spawn(), FeedRig(game)
    finisher, rival = rig.join(player), rig.join(rival_api.player)
    player_api.pick_up(artifact)
    rig.catch_up()
    assert (finisher.notices, rival.notices) == (["Quest complete!"], [])
