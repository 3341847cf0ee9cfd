from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import UUIDField
from django.http import Http404
from ninja import Query, Router
from typing_extensions import TypedDict

from world.admin.uses import dependents_of
from world.api.auth import GmRequest
from world.api.schemas import Page, Paging
from world.changes.actions.undoing import undo_change
from world.changes.queries.titles import title_of
from world.models import Change
from world.models.purposes import rows_in_game, set_up_models

gm_router = Router(tags=["Undo"])


class Subject(TypedDict):
    id: str
    name: str


class ChangeOut(TypedDict):
    id: int
    kind: Literal["deletion", "action", "import"]
    title: str
    at: datetime
    by: str
    count: int
    subjects: list[Subject]
    undoneAt: datetime | None


class Dependents(TypedDict):
    warnings: list[str]


def show_change(change: Change) -> ChangeOut:
    return {
        "id": change.pk,
        "kind": change.kind,  # type: ignore[typeddict-item]
        "title": title_of(change),
        "at": change.at,
        "by": change.actor,
        "count": change.count,
        "subjects": change.subjects,
        "undoneAt": change.undone_at,
    }


@gm_router.get("changes", response=Page[ChangeOut])
def list_changes(request: GmRequest, paging: Query[Paging]) -> Page[ChangeOut]:
    """Deletions, bulk actions and imports, the newest first."""
    return paging.page(request.auth.game.changes.all(), show_change)


@gm_router.post("changes/{change_id}/undo", response=ChangeOut)
def undo(request: GmRequest, change_id: int) -> ChangeOut:
    """A second undo does nothing more. `CANNOT_UNDO` names the later play or edits that are in the way."""
    change = request.auth.game.changes.get(pk=change_id)
    undo_change(change=change, by=request.auth.name)
    return show_change(change)


@gm_router.get("dependents/{uuid:row_id}", response=Dependents)
def dependents(request: GmRequest, row_id: UUID) -> Dependents:
    """What would be affected if this part of the set-up were deleted."""
    for model in set_up_models():
        if isinstance(model._meta.pk, UUIDField):
            for row in rows_in_game(model, request.auth.game.pk).filter(pk=row_id):
                return {"warnings": dependents_of([row], request.auth.game)}
    raise Http404
