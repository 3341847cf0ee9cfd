"""Bounds the garbage of a process that runs all day.

The settings make full collections very rare. But rows that were read with their relations form cycles, and
those in use during a younger collection wait for a full one: hundreds of megabytes, in a busy game.
"""

import ctypes
import gc
import platform

COLLECT_EVERY_SECONDS = 180


def collect() -> None:
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        # It would keep for each thread the most that the thread ever needed.
        ctypes.CDLL("libc.so.6").malloc_trim(0)
