from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.engine.systems import with_timers
from world.models import Schedule, Scheduled, ScheduleRange
from world.rules import timetables
from world.rules.timetables import Span


def save_schedule(*, schedule: Schedule, name: str, spans: Sequence[Span], by: str = "") -> Schedule:
    """Create the schedule if it is unsaved, else edit it. Running timers are kept."""
    with locked(schedule.game_id, by=by) as lock:
        is_new = schedule._state.adding
        schedule = schedule if is_new else current(lock, schedule)
        assign(lock, schedule, {"name": name})
        if pair := timetables.overlap(spans):
            raise ValidationError({"ranges": overlap_error(*pair)})
        if timetables.never_opens(spans):
            raise ValidationError({"ranges": _("With this schedule nothing would ever respawn.")})
        schedule.save()
        schedule.ranges.all().delete()
        ScheduleRange.objects.bulk_create(
            ScheduleRange(schedule=schedule, **span._asdict()) for span in spans
        )
        lock.emit("schedule.created" if is_new else "schedule.edited", schedule)
        recheck_openings(lock)
    return schedule


def overlap_error(first: Span, second: Span) -> str:
    starts = {"first": f"{first.start:%H:%M}", "second": f"{second.start:%H:%M}"}
    return _("The ranges from %(first)s and from %(second)s overlap.") % starts


def delete_schedule(*, schedule: Schedule, by: str = "") -> None:
    """Raises `RestrictedError` while a spawn follows it."""
    with locked(schedule.game_id, by=by) as lock:
        lock.emit("schedule.deleted", schedule)
        schedule.delete()


def follow_time_zone(lock: Lock, changed: set[str]) -> None:
    if "time_zone" in changed:
        recheck_openings(lock)


def recheck_openings(lock: Lock) -> None:
    """What waits for a range to open is made due, so that the next sweep looks at it again."""
    for system in with_timers():
        if issubclass(system.rows.model, Scheduled):
            rows = system.rows.filter(game=lock.game, timer_at=None)
            rows.exclude(schedule=None).exclude(calendar_at=None).update(
                calendar_at=lock.now, due_at=lock.now
            )
