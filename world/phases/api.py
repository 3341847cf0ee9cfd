from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Moment, Page, Paging, Text, omitted
from world.engine.plans import Plan, plans_of
from world.models import Phase
from world.phases.actions import phases

gm_router = Router(tags=["Phases"])


class PhaseChange(Body):
    name: Text = omitted()
    starts_at: Moment | None = None
    ends_at: Moment | None = None
    message: Text = omitted()


class NewPhase(PhaseChange):
    name: Text


class PhaseOut(TypedDict):
    id: UUID
    name: str
    startsAt: datetime | None
    endsAt: datetime | None
    message: str
    state: str
    startedAt: datetime | None
    endedAt: datetime | None


class HeldUpOut(TypedDict):
    id: str
    outcome: str


class PlanOut(TypedDict):
    kind: str
    name: str
    detail: str
    startsAt: datetime | None
    endsAt: datetime | None
    state: str
    startRoute: str | None
    startLabel: str | None
    endRoute: str | None
    # In a pause: what the resume would do, unless it skips this id.
    heldUp: HeldUpOut | None


def show_phase(phase: Phase) -> PhaseOut:
    return {
        "id": phase.pk,
        "name": phase.name,
        "startsAt": phase.starts_at,
        "endsAt": phase.ends_at,
        "message": phase.message,
        "state": phase.state,
        "startedAt": phase.started_at,
        "endedAt": phase.ended_at,
    }


def show_plan(plan: Plan) -> PlanOut:
    return {
        "kind": str(plan.kind),
        "name": plan.name,
        "detail": str(plan.detail),
        "startsAt": plan.starts_at,
        "endsAt": plan.ends_at,
        "state": plan.state,
        "startRoute": plan.start_route or None,
        "startLabel": str(plan.start_label) or None,
        "endRoute": plan.end_route or None,
        "heldUp": {"id": plan.held_up.id, "outcome": plan.held_up.outcome} if plan.held_up else None,
    }


def _phase(request: GmRequest, phase_id: UUID) -> Phase:
    return Phase.objects.get(game=request.auth.game, pk=phase_id)


@gm_router.get("phases", response=Page[PhaseOut])
@needs(LOOK)
def list_phases(request: GmRequest, paging: Query[Paging]) -> Page[PhaseOut]:
    return paging.page(Phase.objects.filter(game=request.auth.game), show_phase)


@gm_router.post("phases", response={201: PhaseOut})
def create_phase(request: GmRequest, body: NewPhase) -> Status[PhaseOut]:
    """With no `startsAt`, it waits for `start`. With one that has passed, it starts at once."""
    phase = phases.create_phase(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_phase(phase))


@gm_router.patch("phases/{uuid:phase_id}", response=PhaseOut)
def update_phase(request: GmRequest, phase_id: UUID, body: PhaseChange) -> PhaseOut:
    phase = _phase(request, phase_id)
    return show_phase(phases.update_phase(phase=phase, by=request.auth.name, **body.given()))


@gm_router.delete("phases/{uuid:phase_id}", response={204: None})
def delete_phase(request: GmRequest, phase_id: UUID) -> Status[None]:
    """Refused while anything belongs to it."""
    phases.delete_phase(phase=_phase(request, phase_id), by=request.auth.name)
    return Status(204, None)


@gm_router.post("phases/{uuid:phase_id}/start", response=PhaseOut)
@needs(RUN)
def start_phase(request: GmRequest, phase_id: UUID) -> PhaseOut:
    """One that runs is left as it is. One that has ended runs again."""
    return show_phase(phases.start_phase(phase=_phase(request, phase_id), by=request.auth.name))


@gm_router.post("phases/{uuid:phase_id}/end", response=PhaseOut)
@needs(RUN)
def end_phase(request: GmRequest, phase_id: UUID) -> PhaseOut:
    """One that has not started is called off."""
    return show_phase(phases.end_phase(phase=_phase(request, phase_id), by=request.auth.name))


@gm_router.get("timeline", response=Page[PlanOut])
@needs(LOOK)
def show_timeline(request: GmRequest) -> Page[PlanOut]:
    """Phases, emissions and timed messages, in order of time."""
    plans = plans_of(request.auth.game)
    return {"items": [show_plan(plan) for plan in plans], "count": len(plans)}
