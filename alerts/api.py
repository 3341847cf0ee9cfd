from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query, Router
from pydantic import Field
from typing_extensions import TypedDict

from alerts import actions
from alerts.models import Alert, AlertPosition
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import (
    DONE,
    Accuracy,
    Done,
    FixAge,
    FixBody,
    LateBody,
    Latitude,
    Longitude,
    Page,
    Paging,
    Text,
)
from world.models import LastPosition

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


BARE_CALL, JUST_NOW = CallBody.model_validate({}), LateBody()


class CallOut(TypedDict):
    id: str
    state: str
    text: str
    withdrawn: bool


class AlertOut(TypedDict):
    id: UUID
    kind: str
    state: str
    playerId: UUID
    playerName: str
    text: str
    latitude: float | None
    longitude: float | None
    accuracy: float | None
    positionAt: datetime | None
    raisedAt: datetime
    takenBy: str | None
    over: bool


class AlertFilter(Paging):
    state: Literal["open", "taken", "closed"] | None = None


def show_call(call: Alert) -> CallOut:
    return {"id": str(call.pk), "state": call.state, "text": call.text, "withdrawn": call.is_over}


def with_positions(alerts: QuerySet[Alert]) -> QuerySet[Alert]:
    return alerts.select_related("position", "player__last_position")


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
        "latitude": position.latitude if position else None,
        "longitude": position.longitude if position else None,
        "accuracy": position.accuracy if position else None,
        "positionAt": position.at if position else None,
        "raisedAt": alert.raised_at,
        "takenBy": alert.taken_by or None,
        "over": alert.is_over,
    }


@player_router.post("sos", response=CallOut)
def call_for_help(request: PlayerRequest, body: CallBody = BARE_CALL) -> CallOut:
    """Works in a pause, after the end and with no GPS. A repeat updates the open call."""
    text, age = body.text or "", body.age or None
    return show_call(actions.call_for_help(player=request.auth, text=text, where=body.where, age=age))


@player_router.post("sos/position", response=Done)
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


@gm_router.get("alerts", response=Page[AlertOut])
@needs(LOOK)
def list_alerts(request: GmRequest, query: Query[AlertFilter]) -> Page[AlertOut]:
    """Newest first."""
    alerts = with_positions(Alert.objects.filter(game=request.auth.game))
    return query.page(alerts.filter(state=query.state) if query.state else alerts, show_alert)


@gm_router.post("alerts/{uuid:alert_id}/take", response=AlertOut)
@needs(RUN)
def take_alert(request: GmRequest, alert_id: UUID) -> AlertOut:
    """Tells a caller that help is coming. The first to take it stays its `takenBy`."""
    alert = Alert.objects.get(game=request.auth.game, pk=alert_id)
    return show_alert(actions.take_alert(alert=alert, by=request.auth.name))


@gm_router.post("alerts/{uuid:alert_id}/close", response=AlertOut)
@needs(RUN)
def close_alert(request: GmRequest, alert_id: UUID) -> AlertOut:
    alert = Alert.objects.get(game=request.auth.game, pk=alert_id)
    return show_alert(actions.close_alert(alert=alert, by=request.auth.name))
