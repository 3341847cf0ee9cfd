from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.urls import reverse
from django.utils import timezone
from ninja import Router
from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from traders.actions import handovers
from traders.models.handovers import Handover
from world.access.links import public_url, qr_code
from world.api.auth import PlayerRequest
from world.api.schemas import PlayerBody
from world.models.games import INVENTORY_SLOTS, MONEY

router = Router(tags=["Hand-overs"])


class HandoverBody(PlayerBody):
    entry_ids: Annotated[list[UUID], Field(max_length=INVENTORY_SLOTS[1])] = []
    money: Annotated[int, Field(strict=True, ge=MONEY[0], le=MONEY[1])] = 0


class HandoverCodeBody(PlayerBody):
    code: Annotated[str, StringConstraints(min_length=1, max_length=64)]


class NewHandoverOut(TypedDict):
    id: UUID
    code: str
    url: str
    qr: str
    expiresAt: datetime


class HandoverOut(TypedDict):
    state: str
    takenBy: str | None
    secondsLeft: float


class HandedOut(TypedDict):
    id: UUID
    name: str


class ParcelOut(TypedDict):
    giver: str
    items: list[HandedOut]
    money: int


def show_handover(handover: Handover) -> HandoverOut:
    left = max((handover.expires_at - timezone.now()).total_seconds(), 0)
    state = "expired" if handover.state == Handover.State.OPEN and not left else handover.state
    return {"state": state, "takenBy": handover.taker_name or None, "secondsLeft": left}


def show_parcel(parcel: handovers.Parcel) -> ParcelOut:
    items: list[HandedOut] = [{"id": entry.pk, "name": entry.item.name} for entry in parcel.entries]
    return {"giver": parcel.handover.giver.name, "items": items, "money": parcel.handover.money}


@router.post("handovers", response=NewHandoverOut)
def offer_handover(request: PlayerRequest, body: HandoverBody) -> NewHandoverOut:
    """The code lasts 5 minutes. The caller keeps everything until it is accepted."""
    handover, code = handovers.offer(player=request.auth, entry_ids=body.entry_ids, money=body.money)
    code = f"{code[:4]}-{code[4:]}"
    url = public_url(request, f"{reverse('pda')}#handover={code}")
    return {"id": handover.pk, "code": code, "url": url, "qr": qr_code(url), "expiresAt": handover.expires_at}


@router.post("handovers/look", response=ParcelOut)
def look_at_handover(request: PlayerRequest, body: HandoverCodeBody) -> ParcelOut:
    """What accepting would bring. Nothing moves."""
    return show_parcel(handovers.look_at(player=request.auth, code=body.code))


@router.post("handovers/accept", response=ParcelOut)
def accept_handover(request: PlayerRequest, body: HandoverCodeBody) -> ParcelOut:
    """Moves all of it or nothing. Needs no GPS."""
    return show_parcel(handovers.accept(player=request.auth, code=body.code))


@router.get("handovers/{uuid:handover_id}", response=HandoverOut)
def handover_state(request: PlayerRequest, handover_id: UUID) -> HandoverOut:
    """For its giver. `state` is `open`, `taken`, `cancelled` or `expired`."""
    return show_handover(Handover.objects.get(giver=request.auth, pk=handover_id))


@router.post("handovers/{uuid:handover_id}/cancel", response=HandoverOut)
def cancel_handover(request: PlayerRequest, handover_id: UUID) -> HandoverOut:
    """Its `state` is `taken` if the taker was quicker."""
    return show_handover(handovers.cancel(player=request.auth, handover_id=handover_id))
