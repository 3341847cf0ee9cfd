"""Makes the visits and reports. It fails if one stalls play for too long, or locks only to show."""

import json
import logging
import re
import sys

from django.conf import settings

from benchmarks.admin_walk.stopwatch import measure
from benchmarks.admin_walk.visits import Tour
from world.models import Game

LONGEST_STALL_SECONDS = 0.5
WORTH_A_LINE_SECONDS = 0.15


def main() -> None:
    wanted = re.compile(sys.argv[1])
    logging.disable(logging.WARNING)
    game, readings, faults = Game.objects.get(), [], []
    for visit in Tour(game, json.loads((settings.DATA_DIR / "ids.json").read_text())):
        if not wanted.search(visit.name):
            continue
        readings.append(reading := measure(visit.name, game.pk, visit.run))
        if reading.waited > WORTH_A_LINE_SECONDS or reading.seconds > 1:
            print(reading, flush=True)
        if reading.waited > LONGEST_STALL_SECONDS:
            faults.append(f"stalls play: {reading}")
        if visit.only_shows and reading.transactions:
            faults.append(f"locks only to show: {reading}")
        if reading.outcome in range(500, 600):
            faults.append(f"fails: {reading}")
    refused = [f"{one.name} {one.outcome}" for one in readings if one.outcome in (404, 409, 422)]
    print(f"{len(readings)} visits. Refused, and so not measured in full: {', '.join(refused) or 'none'}")
    print("The longest stall:", max(readings, key=lambda one: one.waited, default="none"))
    sys.exit("\n".join(faults) or 0)
