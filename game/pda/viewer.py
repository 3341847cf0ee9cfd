"""What one player may see of the board. Every position that reaches a player passes through here."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID

from collectibles.markers import RoomState
from game.pda.board import Board
from game.pda.sheets import Sheet
from game.pda.wire import PlayerState, message
from world.fixes import detection_range
from world.geometry import Vector, to_vector
from world.models import Game
from world.positions import Sighting
from world.things import Marker, Thing, ThingKey

DETECTED = 3
# The detector's coarse signals, by the greatest distance at which each shows.
SIGNALS = ((50, 2), (100, 1))


@dataclass(eq=False)
class Viewer:
    sheet: Sheet
    sighting: Sighting | None = None
    vector: Vector | None = None
    detection_meters: float = 0
    # The hidden things that they may see, by target. None: all.
    wanted: frozenset[UUID] | None = None
    close: set[ThingKey] = field(default_factory=set)
    signal: int = 0
    # As last sent.
    state: PlayerState | None = None
    room: RoomState | None = None

    def stand_at(self, game: Game, sighting: Sighting | None) -> None:
        self.sighting = sighting
        self.vector = to_vector(sighting.fix.place) if sighting else None
        self.detection_meters = detection_range(game, sighting.fix) if sighting else 0

    def look_around(self, board: Board) -> None:
        self.close, self.signal = set(), 0
        if self.vector is None:
            return
        nearest = math.inf
        for thing, meters in board.around(self.vector):
            if meters <= (thing.sight_meters or self.detection_meters):
                self.close.add(thing.key)
            if meters < nearest and thing.sight_meters is None and self.may_see(thing):
                nearest = meters
        levels = ((self.detection_meters, DETECTED), *SIGNALS)
        self.signal = next((signal for limit, signal in levels if nearest <= limit), 0)

    def signal_change(self, old_signal: int) -> list[str]:
        return [] if self.signal == old_signal else [message("detector", signal=self.signal)]

    def may_see(self, thing: Thing) -> bool:
        return self.wanted is None or thing.sight_meters is not None or thing.target_id in self.wanted

    def meters_to(self, thing: Thing | None) -> float:
        return math.dist(self.vector, thing.vector) if self.vector and thing and thing.vector else math.inf

    def marker_for(self, thing: Thing | None, close: set[ThingKey] | None = None) -> Marker | None:
        if thing is None or not self.may_see(thing):
            return None
        return thing.near if thing.key in (self.close if close is None else close) else thing.far

    def encoded_markers(self, board: Board) -> Iterable[str]:
        if self.wanted is not None:
            return [marker.json for marker in map(self.marker_for, board.things.values()) if marker]
        near = {key: marker.json for key in self.close if (marker := board.things[key].near)}
        return (board.from_afar | near).values()
