import json

import pytest

from artifacts.actions.placing import respawn_now
from tests.support.api import invalid_fields, ok
from tests.support.factories import HERE, make_artifact, make_player, make_quest, north, pick_up
from tests.support.feed_rig import FeedRig
from world.engine.lock import locked
from world.games.actions import games
from world.games.actions.erasing import erase_positions
from world.messages.actions.messages import send_message
from world.messages.models import Message
from world.models import Player
from world.models.events import Recipients
from world.players.actions import revoke_access
from world.teams.actions import change_team, create_team
from world.tracking import positions


@pytest.fixture
def duty(clock, game, player):
    team = create_team(game=game, name="Duty", color="#aa0000")
    change_team(player=player, team=team)
    return team


@pytest.fixture
def mate(game, duty):
    return change_team(player=make_player(game, "Ghost"), team=duty)


@pytest.fixture
def rig(game):
    return FeedRig(game)


def test_a_game_without_teams_shows_none(player_api):
    me = player_api.me()
    assert (me["player"]["team"], me["teammates"], me["game"]["scoreboardShown"]) == (None, [], False)


def test_teammates_are_where_they_are_believed_to_be(clock, rig, duty, mate, player_api, rival_api):
    rival_api.locate(HERE)
    for place in (HERE, HERE, north(5000)):
        clock.shift(seconds=3)
        rig.move(mate, place)
    me = player_api.locate(HERE)
    assert me["player"]["team"] == {"id": str(duty.pk), "name": "Duty", "color": "#aa0000"}
    place = {"latitude": 50.123457, "longitude": 30.456789}
    assert me["teammates"] == [{"id": str(mate.pk), "name": "Ghost", **place, "ageSeconds": 3}]
    assert rival_api.me()["teammates"] == []


def test_moves_come_by_rounds_also_from_another_process(clock, rig, player, mate, django_assert_num_queries):
    rig.move(mate, HERE)
    pda = rig.join(player)
    clock.shift(seconds=1)
    with django_assert_num_queries(0):
        rig.move(mate, north(4))
    positions.save_batch()
    positions.forget([mate.pk])
    rig.catch_up()
    assert len(pda.heard) == 1
    clock.shift(seconds=1)
    rig.catch_up()
    assert pda.heard[1:] == [{"type": "teammates", "moved": {str(mate.pk)[0]: [36, 0, 1]}}]


@pytest.mark.parametrize("how", ["off", "erased", "revoked", "left", "old"])
def test_a_teammate_leaves_the_map(clock, game, rig, player, player_api, mate, how):
    rig.move(mate, HERE)
    positions.save_batch()
    pda = rig.join(player)
    assert pda.state["teammates"]
    {
        "off": lambda: games.update_game(game=game, teammates_on_map=False),
        "erased": lambda: erase_positions(game=game),
        "revoked": lambda: revoke_access(player=mate),
        "left": lambda: change_team(player=mate, team=None),
        "old": lambda: clock.shift(seconds=3601),
    }[how]()
    rig.catch_up()
    assert not pda.state["teammates"] and not player_api.me()["teammates"]


def test_a_team_of_fifty_costs_a_phone_about_a_megabyte_an_hour(clock, game, rig, duty, player):
    team = Player.objects.bulk_create(
        Player(game=game, team=duty, name=f"Stalker {n}", token_fingerprint=str(n)) for n in range(50)
    )
    for second in range(-1, 60):
        for member in team:
            rig.move(member, north(second * 1.3))
        if second < 0:
            pda = rig.join(player)
        clock.shift(seconds=1)
        rig.catch_up()
    assert 500_000 < len(json.dumps(pda.heard[1:], separators=(",", ":"))) * 60 < 1_200_000


def test_the_detector_notices_and_hints_pass_over_another_teams_artifact(game, rig, duty, player, rival_api):
    games.update_game(game=game, hold_seconds=0)
    make_quest(game)
    ours, theirs = rig.join(player), rig.join(rival_api.player)
    rig.move(player, HERE), rig.move(rival_api.player, HERE)
    artifact = make_artifact(game, team_ids=[str(duty.pk)], respawn_enabled=True)
    rig.catch_up()
    assert (ours.state["signal"], ours.notices) == (3, ["New artifact detected!"])
    pick_up(player, artifact)
    rig.catch_up()
    assert "respawning" in ours.state["quests"][0]["message"]
    respawn_now(artifact=artifact)
    rig.catch_up()
    assert len(theirs.heard) == 1


def test_an_event_for_a_team_has_its_members_read_again(game, rig, duty, player, rival_api):
    ours, theirs = rig.join(player), rig.join(rival_api.player)
    with locked(game.pk) as lock:
        game.players.update(xp=5)
        lock.emit("progress.made", recipients=Recipients.of_teams([str(duty.pk)]), notice="Go")
    rig.catch_up()
    assert (ours.state["player"]["xp"], ours.notices, len(theirs.heard)) == (5, ["Go"], 1)


def test_a_message_to_a_team_is_for_whoever_is_in_it(game, duty, mate, gm_api, player_api, rival_api):
    send_message(game=game, text="Lunch")
    sent = [ok(gm_api.post("messages", text=text, teamIds=[str(duty.pk)]))["id"] for text in "123456"]
    ok(player_api.post(f"messages/{sent[0]}/read"))
    receipts = ok(gm_api.get(f"messages/{sent[0]}"))
    assert (receipts["to"], receipts["readCount"], receipts["unreadCount"]) == ("Duty", 1, 1)
    assert [one["text"] for one in player_api.me()["messages"]] == list("23456")
    assert [one["text"] for one in rival_api.me()["messages"]] == ["Lunch"]
    # What an actor's page shows.
    assert [one.text for one in Message.to_all(game.pk)] == ["Lunch"]
    change_team(player=rival_api.player, team=duty)
    change_team(player=player_api.player, team=None)
    assert [ok(api.get("messages"))["count"] for api in (player_api, rival_api)] == [1, 7]


def test_a_message_needs_this_games_teams_and_no_player_besides(duty, other_game, gm_api, player):
    foreign = create_team(game=other_game, name="Monolith")
    for fields in ({"teamIds": [str(foreign.pk)]}, {"teamIds": [str(duty.pk)], "playerId": str(player.pk)}):
        assert invalid_fields(gm_api.post("messages", text="Go", **fields)) == {"teamIds"}
