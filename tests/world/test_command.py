import pytest

from game.audit import audit
from tests.hazards.life_rig import new_team
from tests.support.api import invalid_fields, ok, refusal
from tests.support.factories import HERE, north
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import comparable
from world.command.models import Pin, Reveal
from world.engine.timers import sweep_game


@pytest.fixture
def mate_api(new_player_api):
    return new_player_api("Ghost")


@pytest.fixture(autouse=True)
def sides(clock, game, gm_api, player_api, mate_api, rival_api):
    yield new_team(gm_api, "Red", player_api, mate_api), new_team(gm_api, "Blue", rival_api)
    assert audit(game.pk) == []


@pytest.fixture
def leader(gm_api, player_api):
    assert ok(gm_api.patch(f"players/{player_api.player.pk}", leader=True))["leader"]
    return player_api


@pytest.fixture
def sees(game, player_api, mate_api, rival_api):
    """The names on a player's map, which the socket, polling and `GET me` must agree on."""
    rig = FeedRig(game)
    pdas = {api: rig.join(api.player) for api in (player_api, mate_api, rival_api)}

    def sees(api):
        rig.catch_up()
        markers = comparable(api.me())["markers"]
        assert pdas[api].markers == markers
        assert pdas[api].state["player"] == api.me()["player"]
        assert pdas[api].state["game"] == api.me()["game"]
        assert {one["id"] for one in ok(api.post("sync"))["markers"]} == set(markers)
        return sorted(one["name"] for one in markers.values())

    sees.pdas = pdas
    return sees


def pin(api, text="Sniper", **more):
    return api.post("pins", text=text, **north(80)._asdict(), **more)


def test_a_game_without_command_hears_nothing_of_it(player_api):
    me = player_api.me()
    assert not {"hasCommand", "leader", "revealedUntil"} & {*me["game"], *me["player"]}
    assert refusal(pin(player_api)) == refusal(player_api.post("team/messages", text="Go")) == "NOT_LEADER"


def test_a_pin_is_its_teams_and_keeps_its_time_through_a_pause(
    sees, game, gm_api, clock, leader, mate_api, rival_api
):
    ok(pin(leader, seconds=100, ageSeconds=40))
    assert (sees(mate_api), sees(rival_api), sees.pdas[rival_api].notices) == (["Sniper"], [], [])
    assert mate_api.me()["teammates"] == []
    ok(gm_api.post("game/pause"))
    clock.shift(seconds=500)
    ok(gm_api.post("game/resume"))
    clock.shift(seconds=59)
    assert sees(mate_api) == ["Sniper"]
    clock.shift(seconds=1)
    sweep_game(game.pk)
    assert (sees(mate_api), Pin.objects.count()) == ([], 0)


def test_limits_on_pins(gm_api, leader, rival_api):
    assert refusal(pin(leader, seconds=10, ageSeconds=10)) == "NOT_AVAILABLE"
    assert invalid_fields(pin(leader, "x" * 41)) == invalid_fields(pin(leader, " ")) == {"text"}
    first, second, *_rest = (ok(pin(leader))["id"] for _number in range(20))
    ok(gm_api.patch(f"players/{rival_api.player.pk}", leader=True))
    ok(rival_api.post(f"pins/{first}/remove"))
    assert refusal(pin(leader)) == "TOO_MANY_PINS"
    ok(pin(rival_api))
    for _twice in range(2):
        ok(leader.post(f"pins/{first}/remove"))
    gm_api.delete(f"pins/{second}")
    assert ok(gm_api.get("pins"))["count"] == 19
    ok(gm_api.post(f"players/{leader.player.pk}/kill"))
    assert refusal(pin(leader)) == "DEAD"


def test_a_leader_writes_to_their_team_under_their_own_name(gm_api, clock, leader, mate_api, rival_api):
    sent = [ok(leader.post("team/messages", text="Go north"))["id"] for _number in range(10)]
    assert refusal(leader.post("team/messages", text="Go north")) == "COOLDOWN"
    assert (mate_api.me()["messages"][0]["sender"]["name"], rival_api.me()["messages"]) == ("Strelok", [])
    assert ok(leader.get("messages"))["items"][0]["read"]
    assert refusal(mate_api.post(f"messages/{sent[0]}/reply", text="No")) == "NOT_AVAILABLE"


def test_only_the_crew_reads_an_answer(gm_api, sides, player_api, mate_api, rival_api):
    sent = ok(gm_api.post("messages", text="Where are you?", teamIds=[sides[0]]))
    route = f"messages/{sent['id']}"
    ok(gm_api.post("game/pause"))
    ok(player_api.post(f"{route}/reply", text="At the mill", ageSeconds=500))
    assert rival_api.post(f"{route}/reply", text="Here").status_code == 404
    assert invalid_fields(player_api.post(f"{route}/reply", text="")) == {"text"}
    told = ok(gm_api.get(route))
    assert [(one["name"], one["text"], one["at"]) for one in told["replies"]] == [
        ("Strelok", "At the mill", told["sentAt"])
    ]
    assert (told["readCount"], told["replyCount"]) == (1, 1)
    assert [ok(api.get("messages"))["items"][0]["replies"] for api in (player_api, mate_api)] == [
        ["At the mill"],
        [],
    ]


def test_a_reveal_follows_its_players_and_ends_by_the_clock(
    sees, game, gm_api, clock, sides, player_api, mate_api, rival_api
):
    red, blue = sides
    player_api.locate(HERE), rival_api.locate(HERE)
    ok(gm_api.post("reveals", teamId=red, toTeamIds=[blue], seconds=60))
    assert (sees(rival_api), sees(player_api)) == (["Strelok"], [])
    assert "revealedUntil" in mate_api.me()["player"] and "revealedUntil" not in rival_api.me()["player"]
    assert sees.pdas[mate_api].notices == ["You are revealed: others see you on their map."]
    clock.shift(seconds=20)
    player_api.locate(north(30)), mate_api.locate(HERE)
    assert sees(rival_api) == ["Ghost", "Strelok"]
    assert max(one["latitude"] for one in rival_api.me()["markers"]) == round(north(30).latitude, 5)
    ok(gm_api.post("game/pause"))
    assert sees(rival_api) == []
    clock.shift(seconds=100)
    ok(gm_api.post("game/resume"))
    ok(gm_api.patch(f"players/{mate_api.player.pk}", teamId=None))
    clock.shift(seconds=39)
    assert (sees(rival_api), sees(mate_api)) == (["Strelok"], [])
    clock.shift(seconds=1)
    # No tick has run.
    assert (sees(rival_api), Reveal.objects.count()) == ([], 1)
    sweep_game(game.pk)
    assert (sees(player_api), Reveal.objects.count()) == ([], 0)


def test_overlapping_reveals_show_a_vip_once_until_the_last_has_ended(
    sees, gm_api, sides, player_api, mate_api, rival_api
):
    player_api.locate(HERE), mate_api.locate(HERE)
    vip = {"playerId": str(player_api.player.pk), "toTeamIds": list(sides)}
    ok(gm_api.post("reveals", **vip, seconds=60))
    longer = ok(gm_api.post("reveals", **vip, seconds=600))
    assert (sees(rival_api), sees(mate_api)) == (["Strelok"], [])
    assert "revealedUntil" not in mate_api.me()["player"]
    gm_api.delete(f"reveals/{longer['id']}")
    assert sees(rival_api) == ["Strelok"]
    gm_api.fast_forward(60)
    assert sees(rival_api) == []


def test_bad_reveals(gm_api, sides, player, other_game):
    red, blue = sides
    good = {"teamId": red, "toTeamIds": [blue], "seconds": 5}
    foreign = str(other_game.teams.create(name="Green").pk)
    for bad in (
        {"toTeamIds": []},
        {"toTeamIds": [red]},
        {"toTeamIds": [foreign]},
        {"teamId": foreign},
        {"seconds": 0},
        {"playerId": str(player.pk)},
    ):
        assert invalid_fields(gm_api.post("reveals", **good | bad)) == set(bad)
