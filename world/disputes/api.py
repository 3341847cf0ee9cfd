from datetime import datetime
from uuid import UUID

from ninja import Query, Router
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Page, Paging
from world.disputes import actions
from world.disputes.models import Dispute
from world.models import Player

gm_router = Router(tags=["Game"])


class Party(TypedDict):
    id: UUID
    name: str


class DisputeOut(TypedDict):
    id: int
    name: str
    state: str
    hasItem: bool
    canMove: bool
    claimant: Party | None
    claimedAt: datetime
    # Null once they are deleted.
    winner: Party | None
    wonAt: datetime


def _show_party(player: Player | None) -> Party | None:
    return {"id": player.pk, "name": player.name} if player else None


def show_dispute(dispute: Dispute) -> DisputeOut:
    return {
        "id": dispute.pk,
        "name": dispute.label,
        "state": dispute.state,
        "hasItem": dispute.entry_id is not None,
        "canMove": actions.can_move(dispute),
        "claimant": _show_party(dispute.claimant),
        "claimedAt": dispute.claimed_at,
        "winner": _show_party(dispute.winner),
        "wonAt": dispute.won_at,
    }


@gm_router.get("disputes", response=Page[DisputeOut])
@needs(LOOK)
def list_disputes(request: GmRequest, paging: Query[Paging]) -> Page[DisputeOut]:
    """The open claims that arrived second but say that they were earlier, in order of arrival."""
    waiting = Dispute.objects.filter(game=request.auth.game, state=Dispute.State.OPEN)
    return paging.page(waiting.select_related("claimant", "winner").order_by("pk"), show_dispute)


@gm_router.post("disputes/{dispute_id}/move", response=DisputeOut)
@needs(RUN)
def move_disputed_item(request: GmRequest, dispute_id: int) -> DisputeOut:
    """Gives the claimant the winner's item and what the deed earns, and tells both."""
    dispute = Dispute.objects.get(game=request.auth.game, pk=dispute_id)
    return show_dispute(actions.move_item(dispute=dispute, by=request.auth.name))


@gm_router.post("disputes/{dispute_id}/dismiss", response=DisputeOut)
@needs(RUN)
def dismiss_dispute(request: GmRequest, dispute_id: int) -> DisputeOut:
    dispute = Dispute.objects.get(game=request.auth.game, pk=dispute_id)
    return show_dispute(actions.dismiss(dispute=dispute, by=request.auth.name))
