"""NPC points in a rehearsal. `spawns.rules` decides each change. See docs/reference/rehearsal.md."""

from functools import cache

from spawns import rules
from spawns.models import SpawnPoint
from world.rehearsal.part import Part
from world.rehearsal.script import Script
from world.rehearsal.stage import Spot, Stage
from world.rehearsal.supply import Supplies, cycles

ACTOR_SECONDS = 60
QUICKEST_BLOW_SECONDS = 1


class NpcSpot(Spot):
    kind = "npc"
    row: SpawnPoint

    def __init__(self, stage: Stage, row: SpawnPoint, blows: int) -> None:
        super().__init__(stage, row, row.place)
        self.blows = blows

    def work_seconds(self) -> float:
        pace = max(self.stage.script.game.attack_cooldown_seconds, QUICKEST_BLOW_SECONDS)
        return ACTOR_SECONDS if self.row.played_by_actor else self.blows * pace

    def begin(self) -> None:
        self.show_in_phase(*_targets(self.row))

    def taken(self) -> None:
        row, stage = self.row, self.stage
        seconds = rules.wait_after_death(
            stage.moment, row.timetable, row.respawn_seconds, row.respawn_jitter_seconds, stage.rng
        )
        due_at = stage.script.moment(stage.now + seconds)
        self.later(stage.script.offset(row.timetable.next_open(due_at)), self.begin)


def _targets(point: SpawnPoint) -> list[str]:
    return [str(key) for key in (point.template_id, point.template.loot_id) if key]


def _read(script: Script) -> list[SpawnPoint]:
    points = SpawnPoint.objects.filter(game=script.game, enabled=True).select_related("template")
    return list(points.prefetch_related(*SpawnPoint.WITH_TIMETABLE).order_by("created_at", "pk"))


def _spots(stage: Stage, points: list[SpawnPoint]) -> list[NpcSpot]:
    blows = cache(rules.blows_to_kill)
    return [
        NpcSpot(stage, row, blows(row.template.hit_points, row.template.damage_per_attack)) for row in points
    ]


def _add_supply(script: Script, points: list[SpawnPoint], found: Supplies) -> None:
    for point in points:
        delay, jitter = point.respawn_seconds, point.respawn_jitter_seconds
        most = cycles(script.start, point.timetable, script.usable_span(point), delay, luck=jitter)
        for target in _targets(point):
            found[target].add(most)


PART = Part(read=_read, spots=_spots, supply=_add_supply, models={NpcSpot.kind: SpawnPoint})
