from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import DONE, Body, Done, LateBody, Latitude, Longitude, Page, Paging, TeamIds, Text
from world.command.actions import leading, revealing
from world.command.models import Pin, Reveal
from world.geo.geometry import Place
from world.models import Player, Team

gm_router, player_router = Router(tags=["Command"]), Router(tags=["Playing"])

Seconds = Annotated[int, Field(strict=True, ge=1, le=86_400)]


class NewReveal(Body):
    player_id: UUID | None = None
    team_id: UUID | None = None
    to_team_ids: Annotated[TeamIds, Field(description="The teams that see them. At least one.")]
    seconds: Seconds


class RevealOut(TypedDict):
    id: UUID
    playerId: UUID | None
    teamId: UUID | None
    toTeamIds: list[str]
    endsAt: datetime | None


def show_reveal(reveal: Reveal) -> RevealOut:
    return {
        "id": reveal.pk,
        "playerId": reveal.player_id,
        "teamId": reveal.team_id,
        "toTeamIds": reveal.to_team_ids,
        "endsAt": reveal.timer_at,
    }


@gm_router.get("reveals", response=Page[RevealOut])
@needs(LOOK)
def list_reveals(request: GmRequest, paging: Query[Paging]) -> Page[RevealOut]:
    return paging.page(Reveal.objects.filter(game=request.auth.game).order_by("timer_at", "pk"), show_reveal)


@gm_router.post("reveals", response={201: RevealOut})
@needs(RUN)
def start_reveal(request: GmRequest, body: NewReveal) -> Status[RevealOut]:
    """Shows a player or a team on the maps of `toTeamIds`. Those who are revealed are told."""
    values = resolve_ids(body.given(), request.auth.game, player=Player, team=Team)
    return Status(
        201, show_reveal(revealing.start_reveal(game=request.auth.game, by=request.auth.name, **values))
    )


@gm_router.delete("reveals/{uuid:reveal_id}", response={204: None})
@needs(RUN)
def end_reveal(request: GmRequest, reveal_id: UUID) -> Status[None]:
    revealing.end_reveal(
        reveal=Reveal.objects.get(game=request.auth.game, pk=reveal_id), by=request.auth.name
    )
    return Status(204, None)


class NewPin(LateBody):
    latitude: Latitude
    longitude: Longitude
    text: Text
    seconds: Seconds = 900


class PinOut(TypedDict):
    id: UUID
    teamId: UUID
    text: str
    author: str
    latitude: float
    longitude: float
    endsAt: datetime | None


def show_pin(pin: Pin) -> PinOut:
    return {
        "id": pin.pk,
        "teamId": pin.team_id,
        "text": pin.text,
        "author": pin.author,
        "latitude": pin.latitude,
        "longitude": pin.longitude,
        "endsAt": pin.timer_at,
    }


@gm_router.get("pins", response=Page[PinOut])
@needs(LOOK)
def list_pins(request: GmRequest, paging: Query[Paging]) -> Page[PinOut]:
    return paging.page(Pin.objects.filter(game=request.auth.game).order_by("timer_at", "pk"), show_pin)


@gm_router.delete("pins/{uuid:pin_id}", response={204: None})
@needs(RUN)
def remove_pin(request: GmRequest, pin_id: UUID) -> Status[None]:
    leading.remove_pin(pin=Pin.objects.get(game=request.auth.game, pk=pin_id), by=request.auth.name)
    return Status(204, None)


@player_router.post("pins", response={201: PinOut})
def place_pin(request: PlayerRequest, body: NewPin) -> Status[PinOut]:
    """For a leader. The place is the pin's, and says nothing of where the leader is."""
    place = Place(body.latitude, body.longitude)
    pin = leading.place_pin(
        player=request.auth, place=place, text=body.text, seconds=body.seconds, age=body.age
    )
    return Status(201, show_pin(pin))


@player_router.post("pins/{uuid:pin_id}/remove", response=Done)
def take_pin_back(request: PlayerRequest, pin_id: UUID) -> Done:
    """For any leader of the pin's team. Safe to repeat."""
    leading.take_pin_back(player=request.auth, pin_id=pin_id)
    return DONE


class TeamMessage(LateBody):
    text: Text


class TeamMessageSent(Done):
    id: int


@player_router.post("team/messages", response={201: TeamMessageSent})
def write_to_team(request: PlayerRequest, body: TeamMessage) -> Status[TeamMessageSent]:
    """For a leader. The crew can read it too."""
    message = leading.write_to_team(player=request.auth, text=body.text, age=body.age)
    return Status(201, {"ok": True, "id": message.pk})
