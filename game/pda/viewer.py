"""A player who is watching: where they stand, and what they detect from there."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from game.pda.board import Board
from game.pda.player_state import Detector, Sheet
from game.pda.sight import Range, Sight, uncovered
from game.pda.wire import OwnState
from world.engine.panels import Meter
from world.engine.things import Thing, ThingKey, message
from world.geo.belief import Sighting
from world.geo.fixes import detection_range
from world.geo.geometry import Vector, to_vector
from world.models import Game
from world.models.events import Recipients

DETECTED = 3
# The detector's coarse signals, by the greatest distance at which each shows.
SIGNALS = ((50, 2), (100, 1))


@dataclass(eq=False)
class Viewer:
    sheet: Sheet
    sighting: Sighting | None = None
    vector: Vector | None = None
    detection_meters: float = 0
    # As it was when they last looked around.
    detector: Detector = field(default_factory=Detector)
    # These three as in `Sight`. `close` is replaced and never changed, since windows keep the old one.
    range: Range | None = None
    wanted: frozenset[UUID] | None = None
    close: set[ThingKey] = field(default_factory=set)
    signal: int = 0
    # By gauge.
    levels: dict[str, int] = field(default_factory=dict)
    # As last sent.
    state: OwnState | None = None
    # Its fields as they go over the wire, so that a GM's message need not encode them again.
    state_json: str = ""
    messages_json: str = ""
    # Their audience.
    team: str = field(init=False)

    def __post_init__(self) -> None:
        self.team = self.sheet.team

    @property
    def sight(self) -> Sight:
        return Sight(self.team, self.wanted, self.close, self.range)

    def stand_at(self, game: Game, sighting: Sighting | None) -> None:
        self.sighting = sighting
        self.vector = to_vector(sighting.fix.place) if sighting else None
        self.detector = self.sheet.detector
        self.detection_meters = (
            detection_range(game, sighting.fix, self.detector.wider_meters) if sighting else 0
        )
        self.range = Range(game.marker_range_meters, self.vector) if game.marker_range_meters else None

    def look_around(self, board: Board) -> None:
        self.close, self.signal = set(), 0
        if self.vector is None or self.sighting is None:
            return
        detected = board.hidden.within(self.vector, self.detection_meters)
        anomalies = uncovered(board, self.sighting.fix, self.detector.anomaly_meters)
        self.close = {*detected, *board.in_sight(self.vector), *anomalies}
        if self._finds(board, detected):
            self.signal = DETECTED
            return
        for meters, signal in SIGNALS:
            if self._finds(board, board.hidden.within(self.vector, meters)):
                self.signal = signal
                return

    def _finds(self, board: Board, around: Collection[ThingKey]) -> bool:
        if self.wanted is None and not board.restricted:
            return bool(around)
        return any(map(self.sight.may_see, map(board.things.__getitem__, around)))

    def player_message(self) -> str:
        return f'{{"type":"player",{self.state_json},"messages":{self.messages_json}}}'

    def signal_change(self, old_signal: int) -> list[str]:
        return [] if self.signal == old_signal else [message("detector", signal=self.signal)]

    def measure(self, meters: Mapping[str, Meter]) -> list[str]:
        """Reads the gauges, and gives a message for each that has changed."""
        if not (meters or self.levels):
            return []
        team_id, fix = self.sheet.player.team_id, self.sighting.fix if self.sighting else None
        old = self.levels
        new = {name: level for name, meter in meters.items() if (level := meter(team_id, fix)) is not None}
        self.levels = new
        return [message(name, level=new.get(name)) for name in old | new if old.get(name) != new.get(name)]

    def is_among(self, recipients: Recipients) -> bool:
        return recipients.include(self.sheet.player.pk, self.sheet.player.team_id)

    def meters_to(self, thing: Thing) -> float:
        return math.dist(self.vector, thing.vector) if self.vector and thing.vector else math.inf
