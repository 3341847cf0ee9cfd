from celery import shared_task

from artifacts.system import ARTIFACTS, EMISSIONS
from world.engine import timers


@shared_task
def respawn_artifacts() -> None:
    timers.sweep(ARTIFACTS)
    timers.sweep(EMISSIONS)
