"""The four messages of a room."""

from collectibles.markers import RoomState
from game.pda.wire import message
from world.models import Event

INFO, TAKE_SELF, TAKEN, EVOLVE = 32, 33, 34, 132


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
