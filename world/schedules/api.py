from datetime import time
from typing import Annotated
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Text
from world.models import Schedule
from world.models.schedules import RANGE_DELAY_MINUTES
from world.rules.timetables import Span
from world.schedules import actions

gm_router = Router(tags=["Respawn rules"])

TimeOfDay = Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]


class NewRange(Body):
    start: TimeOfDay
    end: TimeOfDay
    delay_minutes: (
        Annotated[int, Field(strict=True, ge=RANGE_DELAY_MINUTES[0], le=RANGE_DELAY_MINUTES[1])] | None
    )


class NewSchedule(Body):
    name: Text
    ranges: Annotated[list[NewRange], Field(min_length=1, max_length=96)]


class RangeOut(TypedDict):
    start: str
    end: str
    delayMinutes: int | None


class ScheduleOut(TypedDict):
    id: UUID
    name: str
    ranges: list[RangeOut]


def show_schedule(schedule: Schedule) -> ScheduleOut:
    ranges = [
        RangeOut(start=f"{one.start:%H:%M}", end=f"{one.end:%H:%M}", delayMinutes=one.delay_minutes)
        for one in schedule.ranges.all()
    ]
    return {"id": schedule.pk, "name": schedule.name, "ranges": ranges}


def _save(request: GmRequest, schedule: Schedule, body: NewSchedule) -> ScheduleOut:
    spans = [
        Span(time.fromisoformat(one.start), time.fromisoformat(one.end), one.delay_minutes)
        for one in body.ranges
    ]
    return show_schedule(
        actions.save_schedule(schedule=schedule, name=body.name, spans=spans, by=request.auth.name)
    )


@gm_router.get("schedules", response=Page[ScheduleOut])
@needs(RUN)
def list_schedules(request: GmRequest, paging: Query[Paging]) -> Page[ScheduleOut]:
    return paging.page(request.auth.game.schedules.prefetch_related("ranges"), show_schedule)


@gm_router.post("schedules", response={201: ScheduleOut})
def create_schedule(request: GmRequest, body: NewSchedule) -> Status[ScheduleOut]:
    """In a range whose `delayMinutes` is null, nothing respawns."""
    return Status(201, _save(request, Schedule(game=request.auth.game), body))


@gm_router.put("schedules/{uuid:schedule_id}", response=ScheduleOut)
def replace_schedule(request: GmRequest, schedule_id: UUID, body: NewSchedule) -> ScheduleOut:
    return _save(request, request.auth.game.schedules.get(pk=schedule_id), body)
