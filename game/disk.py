"""How much room the data folder's disk has left."""

import shutil
from pathlib import Path

from django.conf import settings

MEGABYTE = 1_000_000
# Hours of play, or one large map: time enough for a GM to make room.
LOW_BYTES = 500 * MEGABYTE
FULL_BYTES = MEGABYTE


def free_bytes(folder: Path) -> int | None:
    """None where the system cannot tell, as on some network drives."""
    try:
        usage = shutil.disk_usage(folder)
    except OSError:
        return None
    return usage.free if usage.total else None


def megabytes_if_low() -> int | None:
    free = free_bytes(settings.DATA_DIR)
    return free // MEGABYTE if free is not None and free < LOW_BYTES else None


def is_full() -> bool:
    free = free_bytes(settings.DATA_DIR)
    return free is not None and free < FULL_BYTES
