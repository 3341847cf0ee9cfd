from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Text, omitted
from world.models import Team
from world.teams import actions

gm_router = Router(tags=["Teams"])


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
    team = actions.create_team(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_team(team))


@gm_router.patch("teams/{uuid:team_id}", response=TeamOut)
def change_team(request: GmRequest, team_id: UUID, body: TeamChange) -> TeamOut:
    team = request.auth.game.teams.get(pk=team_id)
    return show_team(actions.update_team(team=team, by=request.auth.name, **body.given()))


@gm_router.delete("teams/{uuid:team_id}", response={204: None})
def delete_team(request: GmRequest, team_id: UUID) -> Status[None]:
    """Its members stay, in no team. Refused while anything names it in `teamIds`."""
    actions.delete_team(team=request.auth.game.teams.get(pk=team_id), by=request.auth.name)
    return Status(204, None)
