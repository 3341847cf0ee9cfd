"""A player's latest call for help, and the message that keeps it true."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import QuerySet
from typing_extensions import TypedDict

from alerts.models import Alert
from world.db.compiled import compiled
from world.engine.panels import Panel, Told
from world.engine.things import message
from world.models import Event


class CallOut(TypedDict):
    id: str
    state: str
    text: str
    withdrawn: bool
    # The call is taken, but no GM has acknowledged its latest words.
    unseen: bool


def show_call(call: Alert) -> CallOut:
    return {
        "id": str(call.pk),
        "state": call.state,
        "text": call.text,
        "withdrawn": call.is_over,
        "unseen": call.is_unseen and call.state == Alert.State.TAKEN,
    }


Calls = dict[UUID, CallOut | None]


class CallField(TypedDict):
    sos: CallOut | None


class CallPanel(Panel):
    shape = CallField

    def __init__(self) -> None:
        self._calls: Calls = {}

    @staticmethod
    def read(game_id: int, events: Sequence[Event], player_ids: Collection[UUID]) -> Calls:
        if not player_ids:
            return {}
        latest = {call.player_id: call for call in _calls_of(list(player_ids))}
        return {one: show_call(latest[one]) if one in latest else None for one in player_ids}

    def apply(self, reading: Calls, events: Sequence[Event]) -> Told:
        told = Told()
        for player_id, call in reading.items():
            if self._calls.get(player_id, call) != call:
                told.messages[player_id].append(message("sos", sos=call))
            self._calls[player_id] = call
        return told

    def fields(self, player_id: UUID) -> CallField:
        return {"sos": self._calls.get(player_id)}

    def forget(self, player_id: UUID) -> None:
        self._calls.pop(player_id, None)


@compiled
def _calls_of(player_ids: list[UUID]) -> QuerySet[Alert]:
    return Alert.objects.filter(player__pk__in=player_ids, kind=Alert.Kind.SOS).order_by("number")
