import os
import sys
from contextlib import suppress

import psutil


def give_way() -> None:
    """Ask the system to run everything else before this process."""
    with suppress(OSError, psutil.Error):
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)
        if sys.platform == "linux":
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
