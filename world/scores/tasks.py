from celery import shared_task

from world.scores import actions


@shared_task
def note_scores() -> None:
    actions.note_scores()
