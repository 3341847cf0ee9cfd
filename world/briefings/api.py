from typing import Annotated
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Body, Done, Page, Paging, PlayerBody, TeamIds, Text, omitted
from world.briefings import actions, queries
from world.briefings.models import LONGEST_TEXT, Briefing
from world.briefings.rules import to_html

gm_router = Router(tags=["Briefings"])
player_router = Router(tags=["Playing"])

LongText = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT, pattern=r"^[^\x00]*$")
]


class BriefingChange(Body):
    title: Text = omitted()
    text: LongText = omitted()
    team_ids: TeamIds = omitted()


class NewBriefing(BriefingChange):
    title: Text
    text: LongText


class BriefingOut(TypedDict):
    id: UUID
    title: str
    text: str
    teamIds: list[str]
    unconfirmedPlayerIds: list[UUID]


class OwnBriefing(TypedDict):
    id: UUID
    title: str
    html: str
    confirmed: bool


class OwnBriefings(TypedDict):
    items: list[OwnBriefing]


class Confirmed(PlayerBody):
    ids: list[UUID] = Field(max_length=100)


def show_briefing(briefing: Briefing) -> BriefingOut:
    return {
        "id": briefing.pk,
        "title": briefing.title,
        "text": briefing.text,
        "teamIds": briefing.team_ids,
        "unconfirmedPlayerIds": [player.pk for player in queries.yet_to_confirm(briefing)],
    }


@gm_router.get("briefings", response=Page[BriefingOut])
@needs(LOOK)
def list_briefings(request: GmRequest, paging: Query[Paging]) -> Page[BriefingOut]:
    return paging.page(Briefing.objects.filter(game=request.auth.game), show_briefing)


@gm_router.post("briefings", response={201: BriefingOut})
def create_briefing(request: GmRequest, body: NewBriefing) -> Status[BriefingOut]:
    briefing = actions.create_briefing(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_briefing(briefing))


@gm_router.patch("briefings/{uuid:briefing_id}", response=BriefingOut)
def update_briefing(request: GmRequest, briefing_id: UUID, body: BriefingChange) -> BriefingOut:
    briefing = Briefing.objects.get(game=request.auth.game, pk=briefing_id)
    return show_briefing(actions.update_briefing(briefing=briefing, by=request.auth.name, **body.given()))


@gm_router.delete("briefings/{uuid:briefing_id}", response={204: None})
def delete_briefing(request: GmRequest, briefing_id: UUID) -> Status[None]:
    briefing = Briefing.objects.get(game=request.auth.game, pk=briefing_id)
    actions.delete_briefing(briefing=briefing, by=request.auth.name)
    return Status(204, None)


@player_router.get("briefings", response=OwnBriefings)
def own_briefings(request: PlayerRequest) -> OwnBriefings:
    """Those for everyone and for the player's team, as HTML that is safe to show."""
    confirmed = queries.confirmed_by(request.auth)
    return {
        "items": [
            {"id": one.pk, "title": one.title, "html": to_html(one.text), "confirmed": one.pk in confirmed}
            for one in queries.briefings_for(request.auth)
        ]
    }


@player_router.post("briefings/confirm", response=Done)
def confirm_briefings(request: PlayerRequest, body: Confirmed) -> Done:
    actions.confirm(player=request.auth, ids=body.ids)
    return DONE
