"""Plays a script from its first second to its last."""

from collections.abc import Callable

from game.rehearsal.artifact_spots import artifact_spots
from game.rehearsal.crowd import Crowd, Take
from game.rehearsal.npc_spots import NpcSpot
from game.rehearsal.room_spots import RoomSpot
from game.rehearsal.script import Script
from game.rehearsal.stage import Spot, Stage

STEPS = 100


def simulate(
    script: Script,
    players: int,
    seed: int,
    *,
    on_percent: Callable[[int], None] | None = None,
    on_take: Callable[[Take], None] | None = None,
) -> Crowd:
    stage = Stage(script, seed)
    spots: list[Spot] = [*artifact_spots(stage)]
    spots += [NpcSpot(stage, row, row.place) for row in script.points]
    spots += [
        RoomSpot(stage, row, row.room.circle[0] if row.room.circle else None) for row in script.collectibles
    ]
    crowd = Crowd(stage, spots, players, on_take)
    for spot in spots:
        spot.begin()
    stage.at(0, crowd.set_out)
    for step in range(1, STEPS + 1):
        stage.run_until(script.seconds * step / STEPS)
        if on_percent:
            on_percent(step)
    return crowd
