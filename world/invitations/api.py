from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.links import public_url
from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.errors import resolve_ids
from world.api.schemas import Body, Flag, Page, Paging, Whole, omitted
from world.invitations import actions
from world.invitations.models import Invitation, JoinRequest, waiting_in
from world.models import Team

gm_router = Router(tags=["Players"])


class NewInvitation(Body):
    team_id: UUID | None = None
    needs_approval: Flag = omitted()
    max_uses: Whole | None = None


class InvitationOut(TypedDict):
    id: UUID
    url: str | None
    teamId: UUID | None
    needsApproval: bool
    maxUses: int | None
    uses: int


class JoinRequestOut(TypedDict):
    id: UUID
    name: str
    invitationId: UUID
    at: datetime
    state: str
    playerId: UUID | None


def show_invitation(request: GmRequest, invitation: Invitation) -> InvitationOut:
    return {
        "id": invitation.pk,
        "url": invitation.path and public_url(request, invitation.path),
        "teamId": invitation.team_id,
        "needsApproval": invitation.needs_approval,
        "maxUses": invitation.max_uses,
        "uses": invitation.uses,
    }


def show_request(asked: JoinRequest) -> JoinRequestOut:
    return {
        "id": asked.pk,
        "name": asked.name,
        "invitationId": asked.invitation_id,
        "at": asked.created_at,
        "state": asked.state,
        "playerId": asked.player_id,
    }


@gm_router.post("invitations", response={201: InvitationOut})
@needs(RUN)
def create_invitation(request: GmRequest, body: NewInvitation) -> Status[InvitationOut]:
    values = resolve_ids(body.given(), request.auth.game, team=Team)
    invitation = actions.invite(game=request.auth.game, by=request.auth.name, **values)
    return Status(201, show_invitation(request, invitation))


@gm_router.get("invitations", response=Page[InvitationOut])
@needs(RUN)
def list_invitations(request: GmRequest, paging: Query[Paging]) -> Page[InvitationOut]:
    rows = Invitation.objects.filter(game=request.auth.game, withdrawn=False)
    return paging.page(rows, lambda one: show_invitation(request, one))


@gm_router.delete("invitations/{uuid:invitation_id}", response={204: None})
@needs(RUN)
def withdraw_invitation(request: GmRequest, invitation_id: UUID) -> Status[None]:
    """Its players stay, and those who wait can still be let in."""
    invitation = Invitation.objects.get(game=request.auth.game, pk=invitation_id)
    actions.withdraw(invitation=invitation, by=request.auth.name)
    return Status(204, None)


@gm_router.get("join-requests", response=Page[JoinRequestOut])
@needs(RUN)
def list_join_requests(request: GmRequest, paging: Query[Paging]) -> Page[JoinRequestOut]:
    """Those who wait, oldest first."""
    return paging.page(waiting_in(request.auth.game), show_request)


def _answer(request: GmRequest, request_id: UUID, approve: bool) -> JoinRequestOut:
    asked = JoinRequest.objects.get(game=request.auth.game, pk=request_id)
    return show_request(actions.answer(asked=asked, approve=approve, by=request.auth.name))


@gm_router.post("join-requests/{uuid:request_id}/approve", response=JoinRequestOut)
@needs(RUN)
def approve_join_request(request: GmRequest, request_id: UUID) -> JoinRequestOut:
    """The first answer stands: `state` says which it was."""
    return _answer(request, request_id, True)


@gm_router.post("join-requests/{uuid:request_id}/decline", response=JoinRequestOut)
@needs(RUN)
def decline_join_request(request: GmRequest, request_id: UUID) -> JoinRequestOut:
    return _answer(request, request_id, False)
