from celery import shared_task

from trackers import actions


@shared_task
def judge_quiet_apps() -> None:
    actions.judge_quiet_apps()
