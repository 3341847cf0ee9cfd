"""Plays a script from its first second to its last."""

from collections.abc import Callable

from game.rehearsal.crowd import Crowd, Take
from world.rehearsal.script import Script
from world.rehearsal.stage import Stage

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
    spots = [spot for part, set_up in script.set_ups.items() for spot in part.spots(stage, set_up)]
    crowd = Crowd(stage, spots, players, on_take)
    for spot in spots:
        spot.begin()
    stage.at(0, crowd.set_out)
    for step in range(1, STEPS + 1):
        stage.run_until(script.seconds * step / STEPS)
        if on_percent:
            on_percent(step)
    return crowd
