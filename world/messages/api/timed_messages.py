from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import Body, Flag, Moment, Page, Paging, TeamIds, Text, omitted
from world.messages import queries
from world.messages.actions import timed_messages
from world.messages.models import TimedMessage

gm_router = Router(tags=["Phases"])
player_router = Router(tags=["Playing"])


class TimedMessageChange(Body):
    text: Text = omitted()
    at: Moment = omitted()
    urgent: Flag = omitted()
    offline: Flag = omitted()
    team_ids: TeamIds = omitted()


class NewTimedMessage(TimedMessageChange):
    text: Text
    at: Moment


class TimedMessageOut(TypedDict):
    id: UUID
    text: str
    at: datetime
    urgent: bool
    offline: bool
    teamIds: list[str]
    state: str
    sentAt: datetime | None


def show_message(message: TimedMessage) -> TimedMessageOut:
    return {
        "id": message.pk,
        "text": message.text,
        "at": message.at,
        "urgent": message.urgent,
        "offline": message.offline,
        "teamIds": message.team_ids,
        "state": message.state,
        "sentAt": message.sent_at,
    }


def _message(request: GmRequest, timed_message_id: UUID) -> TimedMessage:
    return TimedMessage.objects.get(game=request.auth.game, pk=timed_message_id)


@gm_router.get("timed-messages", response=Page[TimedMessageOut])
@needs(LOOK)
def list_timed_messages(request: GmRequest, paging: Query[Paging]) -> Page[TimedMessageOut]:
    return paging.page(TimedMessage.objects.filter(game=request.auth.game), show_message)


@gm_router.post("timed-messages", response={201: TimedMessageOut})
def plan_timed_message(request: GmRequest, body: NewTimedMessage) -> Status[TimedMessageOut]:
    message = timed_messages.plan_message(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_message(message))


@gm_router.patch("timed-messages/{uuid:timed_message_id}", response=TimedMessageOut)
def update_timed_message(
    request: GmRequest, timed_message_id: UUID, body: TimedMessageChange
) -> TimedMessageOut:
    """Refused once it has been sent."""
    message = _message(request, timed_message_id)
    return show_message(timed_messages.update_message(message=message, by=request.auth.name, **body.given()))


@gm_router.delete("timed-messages/{uuid:timed_message_id}", response={204: None})
def delete_timed_message(request: GmRequest, timed_message_id: UUID) -> Status[None]:
    timed_messages.delete_message(message=_message(request, timed_message_id), by=request.auth.name)
    return Status(204, None)


@gm_router.post("timed-messages/{uuid:timed_message_id}/send", response=TimedMessageOut)
@needs(RUN)
def send_timed_message(request: GmRequest, timed_message_id: UUID) -> TimedMessageOut:
    """Sends it now, in place of its time."""
    message = _message(request, timed_message_id)
    return show_message(timed_messages.send_now(message=message, by=request.auth.name))


class PlannedMessage(TypedDict):
    # The message carries it as `plannedId` once it is sent.
    id: str
    text: str
    at: datetime
    urgent: bool


class PlannedMessages(TypedDict):
    items: list[PlannedMessage]


@player_router.get("planned-messages", response=PlannedMessages)
def list_planned_messages(request: PlayerRequest) -> PlannedMessages:
    """Those for this player that are yet to be sent, and are to show with no signal too. Soonest first."""
    game = request.auth.game
    return {
        "items": [
            {"id": one.planned_id(game), "text": one.text, "at": one.at, "urgent": one.urgent}
            for one in queries.planned_for(request.auth)
        ]
    }
