from celery import shared_task

from spawns.actions import integrity
from spawns.system import SPAWNS
from world.engine import timers


@shared_task
def respawn_npcs() -> None:
    timers.sweep(SPAWNS)


@shared_task
def check_integrity() -> None:
    integrity.check_integrity()
