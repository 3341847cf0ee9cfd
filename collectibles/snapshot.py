"""The room that a player is in, and the four messages that keep it true."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from typing_extensions import TypedDict

from collectibles.markers import RoomState, room_states, rooms_of
from collectibles.models import Room
from collectibles.rules import has_left
from world.engine.panels import Panel, Told
from world.engine.things import message
from world.geo.fixes import Fix
from world.models import Event

INFO, TAKE_SELF, TAKEN, EVOLVE = 32, 33, 34, 132


class RoomField(TypedDict):
    room: RoomState | None


class RoomReading(NamedTuple):
    # None for a player who is in no room.
    whereabouts: dict[UUID, Room | None]
    # Those that changed, and those that the players are in.
    rooms: dict[int, RoomState]


class Visit(NamedTuple):
    room: Room
    # As last sent.
    state: RoomState


class RoomPanel(Panel):
    shape = RoomField

    def __init__(self) -> None:
        self._visits: dict[UUID, Visit] = {}

    @staticmethod
    def read(game_id: int, events: Sequence[Event], player_ids: Collection[UUID]) -> RoomReading:
        inside = rooms_of(player_ids) if player_ids else {}
        numbers = {room.number for room in inside.values()}
        numbers |= {event.data["room"] for event in events if "room" in event.data}
        return RoomReading(
            {player_id: inside.get(player_id) for player_id in player_ids},
            room_states(game_id, numbers) if numbers else {},
        )

    def apply(self, reading: RoomReading, events: Sequence[Event]) -> Told:
        told = Told()
        if reading.rooms or reading.whereabouts:
            self._follow(reading, events, told)
        for event in events:
            if event.kind == "collectible.taken" and event.player_id:
                told.messages[event.player_id].append(take_self(event))
        return told

    def fields(self, player_id: UUID) -> RoomField:
        visit = self._visits.get(player_id)
        return {"room": visit.state if visit else None}

    def forget(self, player_id: UUID) -> None:
        self._visits.pop(player_id, None)

    def is_changed_by(self, player_id: UUID, fix: Fix) -> bool:
        visit = self._visits.get(player_id)
        circle = visit.room.circle if visit else None
        return circle is not None and has_left(*circle, fix)

    def _follow(self, reading: RoomReading, events: Sequence[Event], told: Told) -> None:
        events_in: dict[int | None, list[Event]] = defaultdict(list)
        for event in events:
            events_in[event.data.get("room")].append(event)
        # By the id of the state that they start from, which visitors share. Holding it keeps the id in use.
        changes: dict[int, tuple[RoomState, list[str]]] = {}
        whereabouts = {
            player_id: visit.room for player_id, visit in self._visits.items()
        } | reading.whereabouts
        for player_id, room in whereabouts.items():
            old = visit.state if (visit := self._visits.pop(player_id, None)) else None
            new = reading.rooms.get(room.number, old) if room else None
            if room and new:
                self._visits[player_id] = Visit(room, new)
            if not is_same_room(old, new):
                told.resync.add(player_id)
                told.messages[player_id] += [info(new)] if new else []
            elif old and new and new["number"] in reading.rooms:
                if id(old) not in changes:
                    changes[id(old)] = (old, room_changes(old, new, events_in[new["number"]]))
                told.messages[player_id] += changes[id(old)][1]


def info(room: RoomState) -> str:
    return message("collectible.info", code=INFO, room=room["number"], collectibles=room["collectibles"])


def take_self(event: Event) -> str:
    fields = {name: event.data[name] for name in ("room", "id", "slot", "item")}
    return message("collectible.take_self", code=TAKE_SELF, **fields)


def is_same_room(old: RoomState | None, new: RoomState | None) -> bool:
    """Whether only what lies in it can differ, which is all that these messages can say."""
    if old is None or new is None:
        return old is new
    return (old["number"], old["name"], old["plan"]) == (new["number"], new["name"], new["plan"])


def room_changes(old: RoomState, new: RoomState, events: list[Event]) -> list[str]:
    """Tells the takes and evolutions, then INFO if something appeared or they do not add up to `new`."""
    number, told, appeared, messages = (
        new["number"],
        {one["id"]: one for one in old["collectibles"]},
        False,
        [],
    )
    for event in events:
        data = event.data
        if event.kind == "collectible.taken":
            told.pop(data["id"], None)
            messages.append(message("collectible.taken", code=TAKEN, room=number, id=data["id"]))
        elif event.kind == "collectible.evolved" and data["id"] in told:
            told[data["id"]] = {**told[data["id"]], "item": data["item"], "name": data["name"]}
            fields = {name: data[name] for name in ("id", "item", "name")}
            messages.append(message("collectible.evolve", code=EVOLVE, room=number, **fields))
        elif event.kind == "collectible.respawned":
            appeared = True
    return [*messages, info(new)] if appeared or list(told.values()) != new["collectibles"] else messages
