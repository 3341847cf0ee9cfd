import pytest

from game.audit import audit
from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import invalid_fields, ok
from tests.support.factories import make_artifact, make_player, make_quest
from world.actions.xp import award_xp
from world.engine.lock import locked
from world.engine.systems import System
from world.models import Player, Team, TeamXp
from world.players.actions import delete_player
from world.teams import actions as teams
from world.teams.signals import team_changed


@pytest.fixture
def duty(game):
    return teams.create_team(game=game, name="Duty")


@pytest.fixture
def freedom(game):
    return teams.create_team(game=game, name="Freedom")


def win(player, xp):
    with locked(player.game_id):
        award_xp(Player.objects.get(pk=player.pk), xp)


def team_scores(api):
    return [(one["rank"], one["name"], one["score"]) for one in ok(api.get("scoreboard"))["teams"]]


def test_a_team_from_start_to_end(gm_api, game):
    made = [ok(gm_api.post("teams", name=f"Team {number:02}")) for number in range(12)]
    assert len({team["color"] for team in made}) == 12
    assert ok(gm_api.get("teams"))["items"] == made
    route = f"teams/{made[0]['id']}"
    assert ok(gm_api.patch(route, color="#000000")) == made[0] | {"color": "#000000"}
    ann = ok(gm_api.post("players", name="Ann", teamId=made[0]["id"]))
    assert ann["teamId"] == made[0]["id"]
    ok(gm_api.delete(route))
    assert gm_api.delete(route).status_code == 404
    assert ok(gm_api.get("players"))["items"][0]["teamId"] is None


@pytest.mark.parametrize(
    "body", [{"name": " duty "}, {"name": ""}, {"name": "x" * 101}, {"color": "red"}, {"color": ""}]
)
def test_bad_input_names_its_field(gm_api, duty, freedom, body):
    assert invalid_fields(gm_api.post("teams", **{"name": "Loners"} | body)) == set(body)
    assert invalid_fields(gm_api.patch(f"teams/{freedom.pk}", **body)) == set(body)


def test_a_player_is_changed_wholly_or_not_at_all(gm_api, player, duty, other_game):
    route, foreign = f"players/{player.pk}", teams.create_team(game=other_game, name="Duty")
    assert invalid_fields(gm_api.patch(route, name="Ann", teamId=str(foreign.pk))) == {"teamId"}
    assert invalid_fields(gm_api.post("players", name="Ann", teamId=str(foreign.pk))) == {"teamId"}
    assert invalid_fields(gm_api.patch(route, name="", teamId=str(duty.pk))) == {"name"}
    unchanged = {
        "leader": False,
        "id": str(player.pk),
        "name": "Strelok",
        "xp": 0,
        "money": 0,
        "medic": False,
        "teamId": None,
        "details": {},
    }
    assert ok(gm_api.patch(route)) == unchanged
    ok(gm_api.patch(route, teamId=str(duty.pk)))
    assert ok(gm_api.patch(route, name="Ann"))["teamId"] == str(duty.pk)
    assert ok(gm_api.patch(route, teamId=None))["teamId"] is None


def test_systems_hear_of_each_change_once(declare, player, duty):
    heard = []
    declare(System(receivers=(team_changed.calls(lambda lock, player: heard.append(player.team_id)),)))
    for _twice in range(2):
        teams.change_team(player=player, team=duty)
    teams.delete_team(team=duty)
    assert heard == [duty.pk, None]
    assert player.game.events.filter(kind="player.changed_team", player_id=player.pk).count() == 2


def test_what_is_meant_for_a_team_keeps_it_from_being_deleted(gm_api, game, duty, freedom):
    artifact, quest = make_artifact(game), make_quest(game, title="Secret errand")
    for row in (artifact, quest):
        type(row).objects.filter(pk=row.pk).update(team_ids=[str(duty.pk)])
    refused = gm_api.delete(f"teams/{duty.pk}")
    assert (refused.status_code, "Secret errand" in refused.text, "Moonlight" in refused.text) == (
        422,
        True,
        True,
    )
    page = Admin(game).post(f"{list_of(Team)}{duty.pk}/delete/", {"post": "yes"})
    assert "Secret errand" in page.text
    ok(gm_api.delete(f"teams/{freedom.pk}"))
    assert list(game.teams.all()) == [duty]


def test_points_stay_with_the_team_that_they_were_won_for(gm_api, game, player, duty, freedom):
    win(player, 1)
    assert team_scores(gm_api) == [(1, "Duty", 0), (1, "Freedom", 0)]
    for team, xp in ((duty, 10), (freedom, 100), (None, 1000), (duty, 20)):
        teams.change_team(player=player, team=team)
        win(player, xp)
    assert team_scores(gm_api) == [(1, "Freedom", 100), (2, "Duty", 30)]
    assert audit(game.pk) == []
    TeamXp.objects.filter(team=duty).update(xp=130)
    assert audit(game.pk) == ["Strelok won 30 XP for Duty, which has 130 of it."]
    delete_player(player=player)
    assert (team_scores(gm_api), audit(game.pk)) == ([(1, "Duty", 130), (2, "Freedom", 100)], [])


def test_players_get_the_scoreboard_only_if_the_gm_says_so(gm_api, game, player_api, duty):
    assert player_api.get("scoreboard").status_code == 404
    gm_api.configure(playersSeeScoreboard=True)
    for number in range(22):
        win(make_player(game, f"P{number}"), 1)
    listed = ok(player_api.get("scoreboard"))["players"]
    assert (len(listed), listed[-1]["name"], listed[-1]["rank"]) == (21, "Strelok", 23)
    assert team_scores(player_api) == [(1, "Duty", 0)]


def test_pages_speak_of_teams_only_in_a_game_that_has_them(game, other_game, player):
    admin = Admin(game)
    teams.create_team(game=other_game, name="Foreign")
    marks = {
        list_of(Player): ("move_to_team", "column-team", "?team="),
        page_of(player): ('name="team"',),
        page_of(game): ("teammates_on_map",),
        "/admin/scores/": ("Team",),
        "/admin/scores/print/": ("Team",),
        "/admin/scores.csv": ("Team",),
    }

    def shown():
        pages = {url: admin.text(url).split('id="content"')[-1].replace("&amp;", "?") for url in marks}
        assert not any("Foreign" in page for page in pages.values())
        return {mark in pages[url] for url in marks for mark in marks[url]}

    assert shown() == {False}
    teams.create_team(game=game, name="=Duty")
    assert shown() == {True}
    assert admin.text("/admin/scores.csv?teams=1").split() == ["\ufeffRank,Team,XP", "1,'=Duty,0"]


def test_the_admin_makes_fills_and_deletes_a_team(game, player, duty):
    admin, other = Admin(game), make_player(game, "Ghost")
    assert set(errors(admin.submit(f"{list_of(Team)}add/", name="DUTY"))) == {"name"}
    admin.save(f"{list_of(Team)}add/", name="Freedom")
    freedom = game.teams.get(name="Freedom")
    assert freedom.color != duty.color
    assert 'name="team"' in admin.run_action("move_to_team", player, other).text
    admin.run_action("move_to_team", player, other, sure="1", team=freedom.pk)
    admin.save(page_of(other), team=duty.pk)
    listed = admin.get(f"{list_of(Player)}?team={freedom.pk}", follow=True).context["cl"].result_list
    assert list(listed) == [player]
    win(player, 5)
    assert admin.post(f"{list_of(Team)}{freedom.pk}/delete/", {"post": "yes"}).status_code == 302
    assert dict(game.players.values_list("name", "team")) == {"Strelok": None, "Ghost": duty.pk}
    assert audit(game.pk) == []
