"""What a web process does besides answering: follows positions and presence; without Redis, runs tasks."""

import asyncio
import logging
import time
from collections.abc import Callable

from django.conf import settings

from game import garbage
from game.live import hub, threads
from game.pda.audience import follow_fix
from game.push import presence
from world.db import outages
from world.engine import nudges, schedule
from world.messages.actions import phones
from world.tracking import crossings, positions

logger = logging.getLogger(__name__)
logger.addFilter(outages.in_one_line)

SAVE_POSITIONS_SECONDS = 2
SAVE_PRESENCE_SECONDS = 2
FOLLOW_CROSSINGS_SECONDS = 0.5

_started = False


def ensure_started() -> None:
    global _started
    if _started:
        return
    _started = True
    nudges.send_on(asyncio.get_running_loop(), hub.wake)
    positions.listeners.append(follow_fix)
    positions.belief_listeners.append(crossings.note_fix)
    threads.start_task(_repeat(crossings.follow_fixes, FOLLOW_CROSSINGS_SECONDS))
    threads.start_task(_repeat(positions.save_batch, SAVE_POSITIONS_SECONDS))
    threads.start_task(_repeat(presence.here.save_presence, SAVE_PRESENCE_SECONDS))
    threads.start_task(_repeat(phones.save_batch, SAVE_PRESENCE_SECONDS))
    threads.start_task(_repeat(_free_memory, garbage.COLLECT_EVERY_SECONDS))
    if not settings.REDIS_URL:
        for task, seconds in settings.TASK_SCHEDULE.items():
            threads.start_task(_repeat(schedule.work_of(task), seconds))


def _free_memory() -> None:
    threads.dismiss_idle()
    garbage.collect()


async def _repeat(work: Callable[[], None], seconds: float) -> None:
    while True:
        started = time.monotonic()
        try:
            await threads.in_thread(threads.TASKS, work)
        except Exception:
            logger.exception("%s failed and will run again", work.__name__)
        await asyncio.sleep(max(seconds - (time.monotonic() - started), 0))
