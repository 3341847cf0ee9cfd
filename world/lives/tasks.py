from celery import shared_task

from world.lives.actions import dying


@shared_task
def finish_ended_games() -> None:
    dying.finish_ended_games()
