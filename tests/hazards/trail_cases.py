"""The cases that the server and the PDA are both held to.

A leg of a walk is [from, to, seconds], in metres north, with a fix every 2 s. One with no places is a gap.
Deeds are [second, kind], and come before the first fix. Waves are counted from second 0.
"""

import json
from pathlib import Path

from tests.support.areas import box
from tests.support.factories import north

CASES = json.loads(Path(__file__).with_suffix(".json").read_text())


def fixes_of(legs):
    """Each with its second."""
    fixes, second = [], 0
    for start, end, seconds in legs:
        for at in range(0, seconds + 1, 2) if start is not None else ():
            place = north(start + (end - start) * at / (seconds or 1))
            fixes.append((second + at, place._asdict() | {"accuracy": 5}))
        second += seconds + 2
    return fixes


def hazards_of(case):
    for hazard in case["hazards"]:
        fields = {name: value for name, value in hazard.items() if name != "north"}
        yield fields | {
            "name": hazard["kind"],
            "geometry": box(-20, hazard["north"][0], 20, hazard["north"][1]),
        }
