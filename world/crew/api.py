from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.links import public_url
from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import DONE, Body, Done, FixBody, Page, Paging, Text, omitted
from world.crew import actions
from world.models import CrewMember

gm_router = Router(tags=["Crew"])


class NewMember(Body):
    name: Text
    role: Text


class MemberChange(Body):
    name: Text = omitted()
    role: Text = omitted()


class MemberOut(TypedDict):
    id: UUID
    name: str
    role: str
    # All three are null while access is revoked.
    token: str | None
    joinUrl: str | None
    joinCode: str | None


def show_member(request: GmRequest, member: CrewMember) -> MemberOut:
    path = member.join_path
    return {
        "id": member.pk,
        "name": member.name,
        "role": member.role,
        "token": path and member.token,
        "joinUrl": path and public_url(request, path),
        "joinCode": path and member.join_code,
    }


@gm_router.get("crew", response=Page[MemberOut])
def list_crew(request: GmRequest, paging: Query[Paging]) -> Page[MemberOut]:
    return paging.page(request.auth.game.crew.order_by("name", "pk"), lambda one: show_member(request, one))


@gm_router.post("crew", response={201: MemberOut})
def add_member(request: GmRequest, body: NewMember) -> Status[MemberOut]:
    """`role` is `owner`, `marshal`, `observer`, or one that a system adds."""
    member = actions.add_member(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_member(request, member))


@gm_router.patch("crew/{uuid:member_id}", response=MemberOut)
def change_member(request: GmRequest, member_id: UUID, body: MemberChange) -> MemberOut:
    """A new role holds from the member's next request. Their card stays the same."""
    member = request.auth.game.crew.get(pk=member_id)
    return show_member(request, actions.edit_member(member=member, by=request.auth.name, **body.given()))


@gm_router.delete("crew/{uuid:member_id}", response={204: None})
def remove_member(request: GmRequest, member_id: UUID) -> Status[None]:
    actions.remove_member(member=request.auth.game.crew.get(pk=member_id), by=request.auth.name)
    return Status(204, None)


@gm_router.post("crew/{uuid:member_id}/revoke", response=MemberOut)
def revoke_member(request: GmRequest, member_id: UUID) -> MemberOut:
    """Ends their card, sessions and sockets, and keeps them on the list."""
    member = request.auth.game.crew.get(pk=member_id)
    return show_member(request, actions.revoke_member(member=member, by=request.auth.name))


@gm_router.post("crew/{uuid:member_id}/reissue", response=MemberOut)
def reissue_member(request: GmRequest, member_id: UUID) -> MemberOut:
    """A new card, which ends the old one."""
    member = request.auth.game.crew.get(pk=member_id)
    return show_member(request, actions.reissue_member(member=member, by=request.auth.name))


@gm_router.post("crew/position", response=Done)
@needs(LOOK)
def share_position(request: GmRequest, body: FixBody) -> Done:
    """The caller's own, for the console. It takes a crew member's token or session."""
    actions.share_position(member=_own_card(request), fix=body.fix)
    return DONE


@gm_router.delete("crew/position", response={204: None})
@needs(LOOK)
def stop_sharing_position(request: GmRequest) -> Status[None]:
    actions.stop_sharing_position(member=_own_card(request))
    return Status(204, None)


def _own_card(request: GmRequest) -> CrewMember:
    if request.auth.member is None:
        raise ValidationError(_("Only someone who joined with a crew card can share a position."))
    return request.auth.member
