import os
from contextlib import suppress


def give_way() -> None:
    """From now on this process gets only the processor time that the server leaves."""
    with suppress(OSError):
        os.nice(19)
        if hasattr(os, "SCHED_IDLE"):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
