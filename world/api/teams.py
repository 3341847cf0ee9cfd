from uuid import UUID

from django.http import Http404
from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, needs
from world.actions import teams
from world.api.auth import GmRequest, PlayerRequest
from world.api.games import ScoreboardOut, show_scoreboard
from world.api.schemas import Body, Page, Paging, Text, omitted
from world.models import Team

gm_router = Router(tags=["Teams"])
player_router = Router(tags=["Playing"])

# An open scoreboard is read again and again, over mobile data.
PLAYERS_ON_A_PHONE = 20


class NewTeam(Body):
    name: Text
    color: Text | None = None


class TeamChange(Body):
    name: Text = omitted()
    color: Text = omitted()


class TeamOut(TypedDict):
    id: UUID
    name: str
    color: str


def show_team(team: Team) -> TeamOut:
    return {"id": team.pk, "name": team.name, "color": team.color}


@gm_router.get("teams", response=Page[TeamOut])
@needs(LOOK)
def list_teams(request: GmRequest, paging: Query[Paging]) -> Page[TeamOut]:
    return paging.page(request.auth.game.teams.all(), show_team)


@gm_router.post("teams", response={201: TeamOut})
def create_team(request: GmRequest, body: NewTeam) -> Status[TeamOut]:
    """`color` is such as `#1f77b4`. Without it, the team gets one that no other has."""
    team = teams.create_team(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_team(team))


@gm_router.patch("teams/{uuid:team_id}", response=TeamOut)
def change_team(request: GmRequest, team_id: UUID, body: TeamChange) -> TeamOut:
    team = request.auth.game.teams.get(pk=team_id)
    return show_team(teams.update_team(team=team, by=request.auth.name, **body.given()))


@gm_router.delete("teams/{uuid:team_id}", response={204: None})
def delete_team(request: GmRequest, team_id: UUID) -> Status[None]:
    """Its members stay, in no team. Refused while anything names it in `teamIds`."""
    teams.delete_team(team=request.auth.game.teams.get(pk=team_id), by=request.auth.name)
    return Status(204, None)


@player_router.get("scoreboard", response=ScoreboardOut)
def get_players_scoreboard(request: PlayerRequest) -> ScoreboardOut:
    """Every team, the best 20 players and the one who asks. 404 without `playersSeeScoreboard`."""
    player = request.auth
    if not player.game.players_see_scoreboard:
        raise Http404
    board = show_scoreboard(player.game)
    board["players"] = [
        one for at, one in enumerate(board["players"]) if at < PLAYERS_ON_A_PHONE or one["id"] == player.pk
    ]
    return board
