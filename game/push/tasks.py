import threading

from celery import shared_task

from game.push import dispatch

# A slow push service then occupies one of the threads that the timers share, and no more.
_running = threading.Lock()


@shared_task
def send_pushes() -> None:
    if _running.acquire(blocking=False):
        try:
            dispatch.push_new_events()
        finally:
            _running.release()
