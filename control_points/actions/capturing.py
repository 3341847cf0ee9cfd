"""Brings a point up to date, whenever time has passed or someone in it has come, gone, fallen or risen."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.utils.translation import gettext_noop

from control_points import queries, rules
from control_points.actions.presence import SILENCE, PointFence, Present, in_point, sides_among
from control_points.models import ControlPoint, PointStay, SignHold
from world.engine.lock import Lock
from world.geo.fences import Watch
from world.lives.actions.returning import bases_changed
from world.models import Phase, Player
from world.models.events import Recipients
from world.scores.actions import set_holder

ATTACKED = gettext_noop("Your control point is under attack!")
LOST = gettext_noop("Your team has lost a control point.")
CAPTURED = gettext_noop("Your team has captured a control point.")
# After a longer gap the server was down, and cannot know who else stood there meanwhile.
LONGEST_GAP = timedelta(seconds=10)
LOOK_AGAIN = timedelta(seconds=2)


def settle(lock: Lock, point: ControlPoint) -> None:
    before, was_base_of = _shown(point), point.base_of
    is_early = lock.game.is_early(lock.now)
    is_open = point.is_in_play and not is_early and not point._state.adding
    present = in_point(lock, point) if is_open else []
    _finish_capture(lock, point, present)
    was_attacked = point.is_attacked
    sides = sides_among(lock, present)
    _take_sides(lock, point, sides)
    if point.owner_id and point.is_attacked and not was_attacked:
        lock.emit("control_point.attacked", point, **_told(point, point.owner_id, ATTACKED))
    elif _shown(point) != before:
        lock.emit("control_point.changed", point)

    # The start may have passed unnoticed, as while the server was down.
    began = lock.game.starts_at if point.calendar_at == lock.game.starts_at else None
    _pay(lock, point, since=began and min(began, lock.timer_now))
    lapses = [max(one.until, lock.now + LOOK_AGAIN) for one in present if one.until > lock.now - SILENCE]
    calendar = lock.game.starts_at if is_early else min([*sides.values(), *lapses], default=None)
    point.set_deadlines(timer=point.captures_at, calendar=calendar)
    point.save()
    if point.base_of != was_base_of:
        tell_of_bases(lock)
        # Someone whose wait was over may have returned in it.
        settle(lock, point)


def hand_over(lock: Lock, point: ControlPoint, team_id: UUID | None, at: datetime) -> None:
    """`at` is on the timers' clock."""
    loser, point.owner_id = point.owner_id, team_id
    point.capturer_id, point.banked_seconds, point.progress_since, point.contested = None, 0, None, False
    _pay(lock, point, since=at)
    sides: dict[str, Any] = {"was": loser, "team": team_id, "to": point.owner and point.owner.name}
    if team_id:
        lock.emit("control_point.captured", point, **sides, **_told(point, team_id, CAPTURED))
    else:
        lock.emit("control_point.freed", point, **sides)
    if loser and point.is_in_play:
        lock.emit("control_point.lost", point, **_told(point, loser, LOST))


def tell_of_bases(lock: Lock) -> None:
    """The event has every PDA read the game's fields again."""
    lock.emit("control_points.changed")
    bases_changed(lock)


def _finish_capture(lock: Lock, point: ControlPoint, present: list[Present]) -> None:
    """If it fell due while its team was still heard."""
    due, heard_until = point.captures_at, point.heard_until
    if not (due and heard_until and point.capturer_id and point.is_in_play):
        return
    if lock.now - heard_until <= LONGEST_GAP:
        heard_until = max(
            [heard_until, *(one.until for one in present if one.player.team_id == point.capturer_id)]
        )
    # In a pause the timers' clock stands, so only silence from before it counts.
    if due <= min(lock.timer_now, heard_until):
        hand_over(lock, point, point.capturer_id, due)
    elif lock.timer_now - heard_until > LONGEST_GAP:
        point.capturer_id = None


def _take_sides(lock: Lock, point: ControlPoint, sides: dict[UUID, datetime]) -> None:
    capturer = rules.capturer_among(sides.keys(), point.owner_id, point.capturer_id)
    if capturer is None or capturer != point.capturer_id:
        point.banked_seconds, point.progress_since = 0, None
    point.capturer_id, point.contested = capturer, len(sides) > 1
    point.heard_until = sides[capturer] if capturer else None
    if point.contested:
        point.banked_seconds, point.progress_since = point.progress_seconds(lock.timer_now), None
    elif capturer:
        point.progress_since = point.progress_since or lock.timer_now


def _pay(lock: Lock, point: ControlPoint, since: datetime | None) -> None:
    holder = point.owner_id if point.is_in_play and not lock.game.is_early(lock.now) else None
    set_holder(lock, str(point.pk), holder, name=point.name, per_minute=point.points_per_minute, since=since)


def _shown(point: ControlPoint) -> tuple[object, ...]:
    return point.owner_id, point.capturer_id, point.contested, point.progress_since


def _told(point: ControlPoint, team_id: UUID, notice: str) -> dict[str, Any]:
    return {"recipients": Recipients.of_teams([str(team_id)]), "notice": notice, "about": point.name}


def settle_soon(lock: Lock, key: str) -> None:
    """As the action's last step, when every life and stay is as it will remain."""
    lock.before_commit(_settle_by_key, key)


def _settle_by_key(lock: Lock, key: str) -> None:
    with lock.savepoint(by=""):
        for point in queries.points_in(lock.game.pk).filter(pk=key):
            settle(lock, point)


def follow_player(lock: Lock, player: Player) -> None:
    if lock.recall(queries.exist):
        stays = PointStay.objects.filter(player=player).values_list("fence", flat=True)
        holds = SignHold.objects.filter(player=player).values_list("point_id", flat=True)
        for key in (*stays, *holds):
            settle_soon(lock, str(key))


def follow_phase(lock: Lock, phase: Phase) -> None:
    """A point that leaves play belongs to nobody."""
    points = list(queries.points_in(lock.game.pk).filter(phase=phase))
    for point in points:
        if point.owner_id and not point.is_in_play:
            hand_over(lock, point, None, min(phase.ended_at or lock.now, lock.timer_now))
        elif point.owner_id:
            _pay(lock, point, since=min(phase.started_at or lock.now, lock.timer_now))
        settle(lock, point)
    if any(point.respawn for point in points):
        tell_of_bases(lock)


def follow_settings(lock: Lock, changed: set[str]) -> None:
    if changed & {"starts_at", "practice", "briefing_required"}:
        settle_all(lock)


def settle_all(lock: Lock) -> None:
    """Also when play stops: a capture that was due by then counts."""
    for point in queries.points_in(lock.game.pk):
        settle(lock, point)


POINTS = Watch(
    stays=PointStay,
    fences=lambda game: map(PointFence.around, ControlPoint.objects.filter(game=game)),
    leaves_after=SILENCE,
    is_on=lambda game, now: not game.over_since(now),
    entered=lambda lock, player, fence, seen: settle_soon(lock, fence.key),
    left=lambda lock, player, key: settle_soon(lock, key),
)
