"""What GMs and marshals do with points."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from control_points.actions.capturing import hand_over, settle, tell_of_bases
from control_points.models import ControlPoint, PointStay
from world.actions.areas import require_allowed
from world.actions.editing import assign, current
from world.actions.playing import require_not_over
from world.actions.signals import Undone
from world.engine.lock import Lock, locked
from world.engine.timers import only_if_due
from world.models import Game, Team
from world.scores.actions import set_holder

# Every phone gets and draws them all.
MOST_POINTS = 100


def create_point(*, game: Game, by: str = "", **values: Any) -> ControlPoint:
    with locked(game.pk, by=by) as lock:
        require_room(game, 1)
        point = ControlPoint(game=lock.game)
        assign(lock, point, values)
        require_allowed(lock, point.place)
        settle(lock, point)
        lock.emit("control_point.created", point)
        tell_of_bases(lock)
    return point


def update_point(*, point: ControlPoint, by: str = "", **values: Any) -> ControlPoint:
    with locked(point.game_id, by=by) as lock:
        point = _up_to_date(lock, point)
        # Or a shorter time would date the capture back, and pay for it.
        if point.progress_since:
            point.banked_seconds, point.progress_since = (
                point.progress_seconds(lock.timer_now),
                lock.timer_now,
            )
        if changed := assign(lock, point, values):
            if changed & {"latitude", "longitude"}:
                require_allowed(lock, point.place)
                PointStay.objects.filter(fence=str(point.pk)).delete()
            lock.emit("control_point.edited", point, fields=sorted(changed))
            settle(lock, point)
            tell_of_bases(lock)
    return point


def delete_point(*, point: ControlPoint, by: str = "") -> None:
    """What it has earned stays with the teams."""
    with locked(point.game_id, by=by) as lock:
        point = _up_to_date(lock, point)
        set_holder(lock, str(point.pk), None)
        lock.emit("control_point.deleted", point)
        PointStay.objects.filter(fence=str(point.pk)).delete()
        point.delete()
        tell_of_bases(lock)


def set_owner(*, point: ControlPoint, team: Team | None, by: str = "") -> ControlPoint:
    """Naming the present owner changes nothing, so a box may repeat itself."""
    with locked(point.game_id, by=by) as lock:
        require_not_over(lock)
        point, team_id = _up_to_date(lock, point), current(lock, team).pk if team else None
        if point.owner_id != team_id:
            hand_over(lock, point, team_id, lock.timer_now)
            settle(lock, point)
            if point.respawn:
                tell_of_bases(lock)
    return point


def follow_undo(lock: Lock, undone: Undone) -> None:
    """A point returns to its owner, who earns from now on. A capture that was under way starts again."""
    if undone.returned.get(ControlPoint):
        require_room(lock.game, 0)
    for point in undone.rows(ControlPoint):
        point.capturer_id, point.banked_seconds, point.progress_since = None, 0, None
        point.calendar_at = None
        if point.owner_id and not point.is_in_play:
            hand_over(lock, point, None, lock.timer_now)
        settle(lock, point)


def require_room(game: Game, more: int) -> None:
    if ControlPoint.objects.filter(game=game).count() + more > MOST_POINTS:
        raise ValidationError(_("A game can have at most %d control points.") % MOST_POINTS)


def _up_to_date(lock: Lock, point: ControlPoint) -> ControlPoint:
    point = current(lock, point)
    only_if_due(settle)(lock, point)
    return point
