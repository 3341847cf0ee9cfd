"""NPC points on the stage, by the rules in `spawns.rules`."""

import math

from game.rehearsal.stage import Spot
from spawns import rules
from spawns.models import SpawnPoint


class NpcSpot(Spot):
    kind = "npc"
    row: SpawnPoint

    @property
    def blows(self) -> int:
        return math.ceil(self.row.template.hit_points / self.row.template.damage_per_attack)

    def begin(self) -> None:
        self.show(*(str(key) for key in (self.row.template_id, self.row.template.loot_id) if key))

    def taken(self) -> None:
        row, stage = self.row, self.stage
        usual = row.timetable.delay_seconds(stage.moment, row.respawn_seconds)
        due = stage.script.moment(
            stage.now + rules.respawn_delay(usual, row.respawn_jitter_seconds, stage.rng)
        )
        self.later(stage.script.offset(row.timetable.next_open(due)), self.begin)
