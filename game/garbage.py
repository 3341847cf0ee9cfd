"""Bounds the memory of a process that runs all day.

The settings make full collections very rare. But rows that were read with their relations form cycles, and
those in use during a younger collection wait for a full one: hundreds of megabytes, in a busy game.
"""

import ctypes
import gc
import platform
import time

COLLECT_EVERY_SECONDS = 180
M_ARENA_MAX = -8

_glibc = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
_collected_at = time.monotonic()


def prepare() -> None:
    """Once start-up is over, and before the threads start."""
    if _glibc:
        # Each thread would get a heap of its own, and keep there the most that it ever needed.
        _glibc.mallopt(M_ARENA_MAX, 1)
    # A full collection stops every socket, so it skips what start-up made. Migrations leave much garbage.
    collect()
    gc.freeze()


def collect() -> None:
    global _collected_at
    _collected_at = time.monotonic()
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)


def collect_if_due() -> None:
    if time.monotonic() - _collected_at >= COLLECT_EVERY_SECONDS:
        collect()
