from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from ninja import Query, Router, Status
from pydantic import Field, StringConstraints
from typing_extensions import TypedDict

from tags import actions
from tags.models import Claim, Tag, in_state, tags_of, with_claims
from world.access.links import public_url
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.errors import resolve_ids
from world.api.schemas import Body, LateBody, Page, Paging, TeamIds, Text, Whole, omitted
from world.models import Phase

gm_router, player_router = Router(tags=["Printed tags"]), Router(tags=["Printed tags"])


class BatchBody(Body):
    item_id: UUID | None = None
    xp: Whole = omitted()
    text: Text = omitted()
    note: Text = omitted()
    mode: Literal["once", "per-player"] = "once"
    team_ids: TeamIds = omitted()
    phase_id: UUID | None = None
    count: Annotated[int, Field(strict=True, ge=1, le=actions.MOST_AT_ONCE)] = 1


class ClaimBody(LateBody):
    code: Annotated[str, StringConstraints(min_length=1, max_length=64)]


class TagFilter(Paging):
    state: Literal["out", "taken", "void"] | None = None


class ClaimOut(TypedDict):
    playerId: UUID | None
    playerName: str | None
    claimedAt: datetime
    arrivedAt: datetime


class TagOut(TypedDict):
    id: UUID
    number: int
    code: str
    url: str
    itemId: UUID | None
    xp: int
    text: str
    note: str
    mode: str
    teamIds: list[str]
    phaseId: UUID | None
    state: str
    claims: list[ClaimOut]


class FindOut(TypedDict):
    name: str | None
    slot: int | None
    xp: int
    text: str


def link_to(request: HttpRequest, tag: Tag) -> str:
    return public_url(request, f"{reverse('pda')}#tag={tag.printed_code}")


def show_claim(claim: Claim) -> ClaimOut:
    return {
        "playerId": claim.player_id,
        "playerName": claim.player.name if claim.player else None,
        "claimedAt": claim.claimed_at,
        "arrivedAt": claim.arrived_at,
    }


def show_tag(request: HttpRequest, tag: Tag) -> TagOut:
    return {
        "id": tag.pk,
        "number": tag.number,
        "code": tag.printed_code,
        "url": link_to(request, tag),
        "itemId": tag.item_id,
        "xp": tag.xp,
        "text": tag.text,
        "note": tag.note,
        "mode": tag.mode,
        "teamIds": tag.team_ids,
        "phaseId": tag.phase_id,
        "state": tag.state,
        "claims": [show_claim(claim) for claim in tag.claims.all()],
    }


@gm_router.get("tags", response=Page[TagOut])
@needs(RUN)
def list_tags(request: GmRequest, query: Query[TagFilter]) -> Page[TagOut]:
    tags = with_claims(tags_of(request.auth.game))
    return query.page(
        in_state(tags, query.state) if query.state else tags, lambda tag: show_tag(request, tag)
    )


@gm_router.post("tags", response={201: Page[TagOut]})
def make_tags(request: GmRequest, body: BatchBody) -> Status[Page[TagOut]]:
    """Makes `count` tags that give the same, each with its own code."""
    game, values = request.auth.game, resolve_ids(body.given(), request.auth.game, phase=Phase)
    if item_id := values.pop("item_id", None):
        values["item"] = game.items.get(pk=item_id)
    batch = actions.make_tags(game=game, by=request.auth.name, **values)
    made = with_claims(tags_of(game).filter(number__range=(batch[0].number, batch[-1].number)))
    return Status(201, {"items": [show_tag(request, tag) for tag in made], "count": len(batch)})


@gm_router.delete("tags/{uuid:tag_id}", response={204: None})
def void_tag(request: GmRequest, tag_id: UUID) -> Status[None]:
    """It can no longer be claimed. It stays in the list, and what it gave stays given."""
    actions.void_tag(tag=tags_of(request.auth.game).get(pk=tag_id), by=request.auth.name)
    return Status(204, None)


@player_router.post("tags/claim", response=FindOut)
def claim_tag(request: PlayerRequest, body: ClaimBody) -> FindOut:
    """Needs no GPS. `name` and `slot` are the item's, and null for a tag that holds none."""
    tag, slot = find = actions.claim_tag(player=request.auth, code=body.code, age=body.age)
    if isinstance(find, actions.FoundAgain):
        return {"name": None, "slot": None, "xp": 0, "text": tag.text}
    return {"name": tag.item.name if tag.item else None, "slot": slot, "xp": tag.xp, "text": tag.text}
