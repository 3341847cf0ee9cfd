import os
from contextlib import suppress


def give_way() -> None:
    """Ask the system to run everything else before this process."""
    with suppress(OSError):
        os.nice(19)
        if hasattr(os, "SCHED_IDLE"):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
