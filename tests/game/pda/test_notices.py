import pytest

from tests.support.api import ok
from tests.support.factories import HERE, make_player, make_quest, north
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import comparable
from world.engine.lock import locked
from world.messages.actions.messages import send_message
from world.models.events import EVERYONE, Recipients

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


def test_an_event_reaches_the_players_that_it_names(game):
    rig, players = FeedRig(game), [make_player(game, name) for name in "ABC"]
    pdas = [rig.join(player) for player in players]
    with locked(game.pk) as lock:
        two = Recipients(players=frozenset(player.pk for player in players[:2]))
        lock.emit("test.whispered", recipients=two, notice="Psst")
        lock.emit("test.shouted", player=players[0], recipients=EVERYONE, notice="Hey")
    rig.catch_up()
    assert [pda.notices for pda in pdas] == [["Psst", "Hey"], ["Psst", "Hey"], ["Hey"]]


def test_a_message_to_all_reads_no_sheet_and_keeps_its_place_among_a_players_own(game, player, player_api):
    rig = FeedRig(game)
    own, other = rig.join(player), rig.join(make_player(game, "Other"))
    for text in "12345":
        send_message(game=game, text=text, player=player if text == "4" else None)
    rig.catch_up()
    send_message(game=game, text="6")
    reading = rig.read()
    assert (reading.sheets, reading.changes.everything) == ({}, False)
    rig.apply(reading)
    assert ["".join(one["text"] for one in pda.state["messages"]) for pda in (own, other)] == [
        "23456",
        "12356",
    ]
    assert own.state == comparable(player_api.me())
