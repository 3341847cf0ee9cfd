"""Bounds the garbage of a process that runs all day.

The settings make full collections very rare. But rows that were read with their relations form cycles, and
those in use during a younger collection wait for a full one: hundreds of megabytes, in a busy game.
"""

import gc

COLLECT_EVERY_SECONDS = 180


def collect() -> None:
    gc.collect()
