from datetime import datetime
from typing import Literal
from uuid import UUID

from django.utils import timezone
from ninja import Router
from typing_extensions import TypedDict

from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Body, Done, LateBody
from world.messages.actions import phones
from world.models import LastPosition, Player
from world.roll_call import actions, queries
from world.tracking import positions

gm_router, player_router = Router(tags=["Roll call"]), Router(tags=["Roll call"])


class SetPresence(Body):
    state: Player.Presence


class OwnPresence(LateBody):
    state: Literal["ready", "on-field", "left"] = "left"


class PresenceOut(TypedDict):
    id: UUID
    name: str
    state: str


class LastSeen(TypedDict):
    latitude: float
    longitude: float
    accuracy: float
    at: datetime


class RollLine(PresenceOut):
    team: str | None
    realName: str | None
    phone: str | None
    heardAt: datetime | None
    position: LastSeen | None
    batteryPercent: int | None
    askedAt: datetime | None
    answeredAt: datetime | None


class Roll(TypedDict):
    items: list[RollLine]
    count: int
    onField: int
    unanswered: int
    now: datetime


class Asked(TypedDict):
    asked: int


SIGNING_OUT, JUST_NOW = OwnPresence(), LateBody()


def _show(player: Player) -> PresenceOut:
    return {"id": player.pk, "name": player.name, "state": player.presence}


def _show_position(seen: LastPosition) -> LastSeen:
    return {"latitude": seen.latitude, "longitude": seen.longitude, "accuracy": seen.accuracy, "at": seen.at}


def _show_line(player: Player) -> RollLine:
    seen, phone = getattr(player, "last_position", None), getattr(player, "phone", None)
    details = player.details.values if hasattr(player, "details") else {}
    return {
        **_show(player),
        "team": player.team.name if player.team else None,
        "realName": details.get("realName"),
        "phone": details.get("phone"),
        "heardAt": queries.heard_at(player),
        "position": _show_position(seen) if seen else None,
        "batteryPercent": phone and phone.battery_percent,
        "askedAt": player.asked_at,
        "answeredAt": player.answered_at,
    }


@gm_router.get("roll-call", response=Roll)
@needs(RUN)
def get_roll_call(request: GmRequest) -> Roll:
    """Every player. First come those on the field, and among them whoever has been silent longest."""
    positions.save_batch()
    phones.save_batch()
    actions.catch_up(request.auth.game)
    roll = queries.roll_of(request.auth.game)
    return {
        "items": [_show_line(player) for player in roll],
        "count": len(roll),
        "onField": sum(player.presence == Player.Presence.ON_FIELD for player in roll),
        "unanswered": sum(map(queries.is_unanswered, roll)),
        "now": timezone.now(),
    }


@gm_router.post("players/{uuid:player_id}/presence", response=PresenceOut)
@needs(RUN)
def set_presence(request: GmRequest, player_id: UUID, body: SetPresence) -> PresenceOut:
    player = request.auth.game.players.get(pk=player_id)
    return _show(actions.set_presence(player=player, state=body.state, by=request.auth.name))


@gm_router.post("roll-call/ask", response=Asked)
@needs(RUN)
def ask_everyone(request: GmRequest) -> Asked:
    """Asks everyone on the field whether they are OK. Earlier answers no longer count."""
    return {"asked": actions.ask_everyone(game=request.auth.game, by=request.auth.name)}


@gm_router.post("roll-call/all-left", response=Done)
def sign_out_all(request: GmRequest) -> Done:
    actions.sign_out_all(game=request.auth.game, by=request.auth.name)
    return DONE


@player_router.post("presence", response=PresenceOut)
def report_presence(request: PlayerRequest, body: OwnPresence = SIGNING_OUT) -> PresenceOut:
    """The player has left the field, is back on it, or has passed the self-test."""
    return _show(actions.report_presence(player=request.auth, state=body.state, age=body.age))


@player_router.post("roll-call/answer", response=Done)
def answer(request: PlayerRequest, body: LateBody = JUST_NOW) -> Done:
    """The player is OK."""
    actions.answer(player=request.auth, age=body.age)
    return DONE
