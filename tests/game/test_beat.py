from celery import Celery

from game.runtime.beat import Scheduler


class Noting(Scheduler):
    def apply_entry(self, entry, producer=None):
        self.sent.append(entry.task)


def scheduler():
    app = Celery(broker="memory://", set_as_current=False)
    app.conf.result_expires = None
    app.conf.beat_schedule = {name: {"task": name, "schedule": every} for name, every in (("a", 1), ("b", 3))}
    made = Noting(app)
    made.sent = []
    return made


def run(beat, clock, seconds):
    """As beat's own loop, which sleeps for as long as a tick says."""
    beat.sent.clear()
    while (wait := beat.tick()) <= seconds:
        clock.shift(seconds=wait)
        seconds -= wait
    return "".join(beat.sent)


def test_each_task_is_sent_at_its_own_pace(clock):
    assert sorted(run(scheduler(), clock, 6)) == list("aaaaaabb")


def test_ticks_go_on_after_the_clock_is_put_back(clock):
    beat = scheduler()
    run(beat, clock, 3)
    clock.shift(hours=-1)
    assert sorted(run(beat, clock, 3)) == list("aaab")


def test_a_clock_that_is_put_forward_sends_each_task_once(clock):
    beat = scheduler()
    clock.shift(hours=1)
    assert sorted(run(beat, clock, 0)) == list("ab")
