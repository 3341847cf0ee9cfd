from celery import shared_task

from world.roll_call import actions


@shared_task
def note_arrivals() -> None:
    actions.catch_up_everywhere()
