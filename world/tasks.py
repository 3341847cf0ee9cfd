import logging

from celery import shared_task

from world.db import outages
from world.engine import health, idempotency
from world.games.actions import jobs, starting
from world.tracking import crossings

# Every worker loads this module, and its tasks fail several times a second in an outage.
logging.getLogger("celery.app.trace").addFilter(outages.in_one_line)


@shared_task
def record_tick() -> None:
    health.record_tick()
    starting.start_and_end_games()
    crossings.drop_silent()


@shared_task
def purge_receipts() -> None:
    idempotency.purge()


@shared_task
def attend_to_jobs() -> None:
    jobs.attend_to_jobs()
