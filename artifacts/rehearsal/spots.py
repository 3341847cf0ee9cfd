"""Artifacts, pools and emissions on the stage. `artifacts.rules` decides each change."""

import math

from artifacts import rules
from artifacts.models import Artifact, Pool, State
from artifacts.rehearsal.set_up import SetUp, lifetime, pool_types
from world.geo.geometry import Place
from world.models import Game
from world.rehearsal.stage import Spot, Stage


class ArtifactSpot(Spot):
    kind = "artifact"
    # It is moved off forbidden ground as it appears.
    is_reachable = True
    row: Artifact
    place: Place

    def __init__(
        self, stage: Stage, row: Artifact, pool: "Turns | None", has_emissions: bool = False
    ) -> None:
        super().__init__(stage, row, row.origin)
        self.pool, self.type = pool, str(row.defined_type_id)
        self.state: str = State.SCHEDULED
        self.begins, self.ends = lifetime(stage.script, row)
        self.circle, self._has_emissions = row.origin, has_emissions
        self.back_at: float | None = None
        if pool:
            pool.members.append(self)

    @property
    def marker(self) -> Place:
        return self.circle

    @property
    def stays_until_taken(self) -> bool:
        is_scattered = self._has_emissions and (self.row.respawn_radius_meters or self.row.zones)
        return not is_scattered and self.stage.script.ground.allows(self.row.origin)

    @property
    def is_on_every_map(self) -> bool:
        return self.stage.script.game.markers == Game.Markers.ALL

    def search_seconds(self, speed: float) -> float:
        """Sweeping the circle in strips as wide as the detector sees, with luck deciding how much of it."""
        sight = self.stage.script.game.detection_radius_meters
        sweep = math.pi * rules.CIRCLE_METERS**2 / (2 * sight)
        return (self.stage.rng.random() * sweep + min(sight, rules.CIRCLE_METERS)) / speed

    def work_seconds(self) -> float:
        return self.stage.script.game.hold_seconds

    def begin(self) -> None:
        if self.begins < self.ends:
            self.stage.at(self.ends, self._advance, False)
            self.stage.at(self.begins, self._advance)

    def appear(self) -> None:
        if not self.stage.script.ground.allows(self.place):
            self._move()
        self.state, self.circle = State.HIDDEN, rules.circle_center(self.place, self.stage.rng)
        self.show(self.type)

    def claim(self) -> None:
        self.state = State.EXTRACTING
        self.hide()

    def taken(self) -> None:
        row, script = self.row, self.stage.script
        self.state, due_at = rules.after_pickup(
            self.stage.moment,
            pickup_count=self.takes,
            respawn_enabled=row.respawn_enabled,
            max_respawns=row.max_respawns,
            delay_minutes=row.respawn_delay_minutes,
            expires_at=None if math.isinf(self.ends) else script.moment(self.ends),
            timetable=row.timetable,
        )
        if due_at:
            self._move()
            self.later(script.offset(row.timetable.next_open(due_at)), self._advance)
        else:
            self._balance()

    def scatter(self) -> None:
        if state := rules.after_emission(self.state, in_pool=bool(self.pool)):
            self.hide()
            self._move()
            self._enter(state)
            self._balance()

    def _advance(self, is_due: bool = True) -> None:
        is_over = self.stage.now >= self.ends
        state = rules.after_time(self.state, is_over=is_over, is_due=is_due, in_pool=bool(self.pool))
        if state != self.state:
            self._enter(state)
        if state != State.EXTRACTING:
            self._balance()

    def _enter(self, state: str) -> None:
        self.state = state
        if state == State.HIDDEN:
            self.appear()
        elif state == State.POOLED:
            self.back_at = self.stage.now
        else:
            self.hide()

    def _move(self) -> None:
        row, stage = self.row, self.stage
        self.place = rules.respawn_position(
            row.origin, row.respawn_radius_meters, stage.rng, stage.script.ground, row.zones
        )

    def _balance(self) -> None:
        if self.pool:
            self.pool.balance_soon()


class Turns:
    """A pool."""

    def __init__(self, stage: Stage, pool: Pool) -> None:
        self.stage, self.cap, self.types = stage, pool.max_live, pool_types(stage.script, pool)
        self.members: list[ArtifactSpot] = []
        self._pending = False

    def balance_soon(self) -> None:
        """After everything else of this instant, so that all are in the draw."""
        if not self._pending:
            self._pending = True
            self.stage.at(self.stage.now, self._balance)

    def _balance(self) -> None:
        self._pending = False
        now, rng = self.stage.now, self.stage.rng
        drawn = rules.draw_from_pool(
            self.members,
            self.cap,
            rng,
            is_over=lambda one: now >= one.ends,
            is_just_back=lambda one: one.takes > 0 and one.back_at == now,
        )
        for member in drawn:
            member.type = rules.type_from_pool(str(member.row.defined_type_id), self.types, rng)
            member.appear()


def artifact_spots(stage: Stage, set_up: SetUp) -> list[ArtifactSpot]:
    pools = {pool.pk: Turns(stage, pool) for pool in set_up.pools}
    spots = [
        ArtifactSpot(stage, row, pools.get(row.pool_id) if row.pool_id else None, bool(set_up.emissions))
        for row in set_up.artifacts
    ]
    for seconds in set_up.emissions:
        for spot in spots:
            stage.at(seconds, spot.scatter)
    return spots
