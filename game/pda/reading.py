"""The database half of the PDA feed: reads each change once, however many players watch."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from collectibles.markers import RoomState, room_states
from game.live.changes import Changes
from game.pda.sheets import Sheet, read_quests, read_sheets
from game.pda.wire import GameState, describe_game
from world.engine import systems
from world.engine.things import Thing, ThingKey
from world.geo import positions
from world.models import Quest


@dataclass(frozen=True)
class Reading:
    changes: Changes
    # None for a thing that has gone. With `changes.everything`, all that there is.
    things: dict[ThingKey, Thing | None]
    # None for a player who has gone.
    sheets: dict[UUID, Sheet | None]
    sightings: dict[UUID, positions.Sighting]
    # Those that changed, and those that the players in `sheets` are in.
    rooms: dict[int, RoomState]
    # Both only with `changes.everything`.
    quests: list[Quest] | None
    game_state: GameState | None


def read(changes: Changes, watching: Collection[UUID], joining: Collection[UUID]) -> Reading:
    game = changes.game
    things: dict[ThingKey, Thing | None] = {}
    for system in systems.installed():
        ids = None if changes.everything else changes.ids_of(system.subject)
        if ids is None or ids:
            things |= dict.fromkeys((system.subject, changed) for changed in ids or ())
            things |= {thing.key: thing for thing in system.things(game.pk, ids)}

    named = {event.player_id for event in changes.events if event.player_id}
    player_ids = {*(watching if changes.everything else filter(watching.__contains__, named)), *joining}
    sheets = read_sheets(game.pk, player_ids)
    rooms = {sheet.room.number for sheet in sheets.values() if sheet.room}
    rooms |= {event.data["room"] for event in changes.events if "room" in event.data}
    return Reading(
        changes,
        things,
        {player_id: sheets.get(player_id) for player_id in player_ids},
        positions.last_sightings(list(joining)) if joining else {},
        room_states(game.pk, rooms) if rooms else {},
        read_quests(game.pk) if changes.everything else None,
        describe_game(game) if changes.everything else None,
    )
