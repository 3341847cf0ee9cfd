"""Artifacts, pools and emissions on the stage, by the rules in `artifacts.rules`."""

import math

from artifacts import rules
from artifacts.models import Artifact, Pool, State
from game.rehearsal.stage import Spot, Stage
from world.engine import weights
from world.geo.geometry import Place

HOLDS_A_TURN = (State.HIDDEN, State.EXTRACTING, State.RESPAWNING)


class ArtifactSpot(Spot):
    kind = "artifact"
    row: Artifact
    place: Place

    def __init__(self, stage: Stage, row: Artifact, pool: "Turns | None") -> None:
        super().__init__(stage, row, row.origin)
        self.pool, self.state, self.type = pool, State.SCHEDULED, str(row.defined_type_id)
        self.begins, self.ends = stage.script.lifetime(row)
        self.circle = row.origin
        self.back_at: float | None = None
        if pool:
            pool.members.append(self)

    @property
    def marker(self) -> Place:
        return self.circle

    def begin(self) -> None:
        if self.begins < self.ends:
            self.stage.at(self.ends, self._expire)
            self.stage.at(self.begins, self._come_out)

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
        end = None if math.isinf(self.ends) else script.moment(self.ends)
        due = rules.respawn_time(self.stage.moment, row.respawn_delay_minutes, end, row.timetable)
        if row.respawn_enabled and due and rules.is_within_limit(self.takes, row.max_respawns):
            self.state = State.RESPAWNING
            self._move()
            self.later(script.offset(row.timetable.next_open(due)), self._come_out)
        else:
            self.state = State.EXTRACTED
            self._balance()

    def scatter(self) -> None:
        if self.state in (State.HIDDEN, State.RESPAWNING, State.POOLED):
            self.hide()
            self._move()
            self._come_out()

    def _come_out(self) -> None:
        if self.pool:
            self.state, self.back_at = State.POOLED, self.stage.now
            self._balance()
        else:
            self.appear()

    def _expire(self) -> None:
        # A hold begun before the end may finish.
        if self.state != State.EXTRACTING:
            self.state = State.EXPIRED
            self.hide()
            self._balance()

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
        self.stage, self.cap, self.types = stage, pool.max_live, stage.script.pool_types(pool)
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
        waiting = [one for one in self.members if one.state == State.POOLED and now < one.ends]
        just_back = {one for one in waiting if one.takes and one.back_at == now}
        free = self.cap - sum(one.state in HOLDS_A_TURN for one in self.members)
        for member in rules.refill_pool(waiting, just_back, free, rng):
            if self.types:
                member.type = weights.draw(self.types, rng)
            member.appear()


def artifact_spots(stage: Stage) -> list[ArtifactSpot]:
    pools = {pool.pk: Turns(stage, pool) for pool in stage.script.pools}
    spots = [
        ArtifactSpot(stage, row, pools.get(row.pool_id) if row.pool_id else None)
        for row in stage.script.artifacts
    ]
    for seconds in stage.script.emissions:
        for spot in spots:
            stage.at(seconds, spot.scatter)
    return spots
