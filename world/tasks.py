from celery import shared_task

from world import health


@shared_task
def record_tick() -> None:
    health.record_tick()
