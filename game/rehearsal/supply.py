"""The most that all the systems together could yield."""

from collections import defaultdict

from world.rehearsal.script import Script
from world.rehearsal.supply import Supplies, Supply


def supplies(script: Script) -> Supplies:
    found: Supplies = defaultdict(Supply)
    for part, set_up in script.set_ups.items():
        part.supply(script, set_up, found)
    return found
