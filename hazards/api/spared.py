from datetime import datetime
from uuid import UUID

from ninja import Query, Router
from pydantic import Field
from typing_extensions import TypedDict

from hazards.actions import spared
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Body, Done, Flag, LateBody, Moment, Page, Paging
from world.lives.api import LifeOut, show_life
from world.lives.models import Life

gm_router, player_router = Router(tags=["Death"]), Router(tags=["Death"])


class ShelterAnswer(LateBody):
    sheltered: Flag
    at: Moment | None = Field(None, description="That of `player.spared`. A later emission then stays open.")


class Ruling(Body):
    player_ids: list[UUID] = Field(max_length=10_000)
    dead: Flag


class Ruled(TypedDict):
    count: int


class SparedOut(LifeOut):
    # "unseen", "silent", "poor", "near" or "unwarned".
    reason: str
    # Whether they say that they were in a shelter. Null until they answer.
    answer: bool | None
    # Their last position.
    latitude: float | None
    longitude: float | None
    positionAt: datetime | None


def show_spared(life: Life) -> SparedOut:
    seen = getattr(life.player, "last_position", None)
    return {
        **show_life(life),
        "reason": life.spared_reason or Life.Doubt.SILENT,
        "answer": life.spared_answer,
        "latitude": seen and seen.latitude,
        "longitude": seen and seen.longitude,
        "positionAt": seen and seen.at,
    }


@gm_router.get("spared", response=Page[SparedOut])
@needs(LOOK)
def list_spared(request: GmRequest, paging: Query[Paging]) -> Page[SparedOut]:
    """Those for whom the last deadly emission found no sure position."""
    listed = Life.objects.filter(game=request.auth.game).exclude(spared_at=None)
    return paging.page(
        listed.select_related("player__last_position").order_by("player__name", "pk"), show_spared
    )


@gm_router.post("spared/decide", response=Ruled)
@needs(RUN)
def decide_spared(request: GmRequest, body: Ruling) -> Ruled:
    """They die, or survive. Whoever is no longer on the list is left alone."""
    return {"count": spared.decide_spared(game=request.auth.game, by=request.auth.name, **body.given())}


@gm_router.post("spared/clear", response=Done)
@needs(RUN)
def clear_spared(request: GmRequest) -> Done:
    """Everyone on the list survives."""
    spared.decide_spared(game=request.auth.game, by=request.auth.name)
    return DONE


@player_router.post("spared/answer", response=Done)
def answer(request: PlayerRequest, body: ShelterAnswer) -> Done:
    """Whether the player was in a shelter. A GM reads it, and decides."""
    spared.answer(player=request.auth, sheltered=body.sheltered, at=body.at)
    return DONE
