from celery import shared_task
from django.db.models import Q

from collectibles.system import COLLECTIBLES
from world.engine import timers


@shared_task
def respawn_collectibles() -> None:
    timers.sweep(COLLECTIBLES, Q(evolve_at=None))


@shared_task
def evolve_collectibles() -> None:
    timers.sweep(COLLECTIBLES, Q(evolve_at__isnull=False))
