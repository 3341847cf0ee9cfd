from datetime import datetime
from typing import Literal, NotRequired
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.cache import add_never_cache_headers
from ninja import Query, Router
from pydantic import Field
from typing_extensions import TypedDict

from alerts import actions
from alerts.models import Alert, AlertPosition
from alerts.snapshot import CallOut, show_call
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.fixes import handles_its_fix
from world.api.optional_body import only_json_objects
from world.api.schemas import (
    DONE,
    Accuracy,
    Body,
    Done,
    FixAge,
    FixBody,
    LateBody,
    Latitude,
    Longitude,
    Page,
    Paging,
    Text,
    Whole,
)
from world.models import LastPosition
from world.players.queries import details_of
from world.players.rules import USUAL_DETAILS

gm_router, player_router = Router(tags=["Alerts"]), Router(tags=["Alerts"])


class CallBody(LateBody):
    text: Text | None = None
    latitude: Latitude | None = None
    longitude: Longitude | None = None
    accuracy: Accuracy | None = None
    fix_age_seconds: FixAge | None = Field(None, description="The fix's age when the call was made.")

    @property
    def where(self) -> actions.Whereabouts | None:
        if self.latitude is None or self.longitude is None:
            return None
        age = (self.fix_age_seconds or 0) + (self.age_seconds or 0)
        return actions.Whereabouts(self.latitude, self.longitude, self.accuracy, age)


class Answer(Body):
    updates_seen: Whole | None = Field(None, description="How many `updates` the GM has read, if not all.")


BARE_CALL, JUST_NOW, HAS_READ_ALL = CallBody.model_validate({}), LateBody(), Answer.model_validate({})


class UpdateOut(TypedDict):
    text: str
    at: datetime


class AlertOut(TypedDict):
    id: UUID
    kind: str
    state: str
    playerId: UUID
    playerName: str
    text: str
    updates: list[UpdateOut]
    latitude: float | None
    longitude: float | None
    accuracy: float | None
    positionAt: datetime | None
    raisedAt: datetime
    takenBy: str | None
    takenAt: datetime | None
    closedBy: str | None
    closedAt: datetime | None
    unseen: bool
    over: bool


class ListedAlert(AlertOut):
    # Of a call, and only for owners and marshals.
    details: NotRequired[dict[str, str]]


class AlertFilter(Paging):
    state: Literal["open", "taken", "closed"] | None = None


def with_positions(alerts: QuerySet[Alert]) -> QuerySet[Alert]:
    return alerts.select_related("position", "player__last_position").prefetch_related("updates")


def position_of(alert: Alert) -> AlertPosition | LastPosition | None:
    """A call follows its player until it is closed."""
    known = [getattr(alert, "position", None)]
    if alert.kind == Alert.Kind.SOS and alert.state != Alert.State.CLOSED:
        known.append(getattr(alert.player, "last_position", None))
    return max(filter(None, known), key=lambda one: one.at, default=None)


def show_alert(alert: Alert) -> AlertOut:
    position = position_of(alert)
    return {
        "id": alert.pk,
        "kind": alert.kind,
        "state": alert.state,
        "playerId": alert.player_id,
        "playerName": alert.player.name,
        "text": alert.text,
        "updates": [{"text": one.text, "at": one.at} for one in alert.updates.all()],
        "latitude": position.latitude if position else None,
        "longitude": position.longitude if position else None,
        "accuracy": position.accuracy if position else None,
        "positionAt": position.at if position else None,
        "raisedAt": alert.raised_at,
        "takenBy": alert.taken_by or None,
        "takenAt": alert.taken_at,
        "closedBy": alert.closed_by or None,
        "closedAt": alert.closed_at,
        "unseen": alert.is_unseen,
        "over": alert.is_over,
    }


@player_router.post("sos", response=CallOut)
def call_for_help(request: PlayerRequest, body: CallBody = BARE_CALL) -> CallOut:
    """Works in a pause, after the end and with no GPS. A repeat updates the open call."""
    text, age = body.text or "", body.age or None
    return show_call(actions.call_for_help(player=request.auth, text=text, where=body.where, age=age))


@player_router.post("sos/position", response=Done)
@handles_its_fix
def move_call(request: PlayerRequest, body: FixBody) -> Done:
    """Moves the open call, if there is one. After the end, no other fix is stored."""
    where = actions.Whereabouts(body.latitude, body.longitude, body.accuracy, body.fix.age_seconds)
    actions.move_call(player=request.auth, where=where)
    return DONE


@player_router.post("sos/cancel", response=Done)
def withdraw_call(request: PlayerRequest, body: LateBody = JUST_NOW) -> Done:
    """The player needs no help after all."""
    actions.withdraw_call(player=request.auth, age=body.age or None)
    return DONE


@gm_router.get("alerts", response=Page[ListedAlert])
@needs(LOOK)
def list_alerts(request: GmRequest, response: HttpResponse, query: Query[AlertFilter]) -> Page[ListedAlert]:
    """Newest first. For owners and marshals, a call has the caller's `details`."""

    def show(alert: Alert) -> ListedAlert:
        shown: ListedAlert = {**show_alert(alert)}
        if alert.kind == Alert.Kind.SOS and request.auth.role.may(RUN):
            shown["details"] = {
                key: text for key, text in details_of(alert.player).items() if key in USUAL_DETAILS
            }
        return shown

    add_never_cache_headers(response)
    alerts = with_positions(Alert.objects.filter(game=request.auth.game)).select_related("player__details")
    return query.page(alerts.filter(state=query.state) if query.state else alerts, show)


@gm_router.post("alerts/{uuid:alert_id}/take", response=AlertOut)
@only_json_objects
@needs(RUN)
def take_alert(request: GmRequest, alert_id: UUID, body: Answer = HAS_READ_ALL) -> AlertOut:
    """Tells a caller that help is coming, and acknowledges new words. The first stays its `takenBy`."""
    alert = Alert.objects.get(game=request.auth.game, pk=alert_id)
    return show_alert(actions.take_alert(alert=alert, by=request.auth.name, **body.given()))


@gm_router.post("alerts/{uuid:alert_id}/close", response=AlertOut)
@only_json_objects
@needs(RUN)
def close_alert(request: GmRequest, alert_id: UUID, body: Answer = HAS_READ_ALL) -> AlertOut:
    alert = Alert.objects.get(game=request.auth.game, pk=alert_id)
    return show_alert(actions.close_alert(alert=alert, by=request.auth.name, **body.given()))
