"""An emission: after a warning, every free or waiting artifact appears somewhere new."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from artifacts import rules
from artifacts.actions import appearing, lifecycle, pools
from artifacts.models import Artifact, Emission, State
from world.actions.editing import assign, current
from world.actions.phases import refuse_once_over
from world.db import bulk
from world.engine.lock import Lock, locked
from world.engine.plans import Plan
from world.engine.timers import only_if_due
from world.models import Game

# A warning that starts later than this, as after downtime, runs for its full length.
ON_TIME = timedelta(seconds=5)


def plan_emission(
    *, game: Game, at: datetime | None = None, warning_seconds: int = 60, by: str = ""
) -> Emission:
    """With no time, the warning starts now. A time nearer than the warning shortens the warning."""
    with locked(game.pk, by=by) as lock:
        if at and at < lock.now:
            raise ValidationError({"at": _("That time has passed.")})
        emission = Emission(game=lock.game, improvised=at is None)
        assign(lock, emission, {"warning_seconds": warning_seconds, "at": at})
        emission.at = at or lock.now + timedelta(seconds=warning_seconds)
        emission.warning_seconds = min(warning_seconds, math.ceil((emission.at - lock.now).total_seconds()))
        lock.emit("emission.planned", emission)
        settle(lock, emission)
    return emission


def start_emission(*, emission: Emission, by: str = "") -> Emission:
    """Brings its time forward, so that its warning starts now. One that has begun is left as it is."""
    with locked(emission.game_id, by=by) as lock:
        emission = current(lock, emission)
        only_if_due(settle)(lock, emission)
        if emission.state == Emission.State.PLANNED:
            refuse_once_over(lock)
            emission.at = lock.now + timedelta(seconds=emission.warning_seconds)
            lock.emit("emission.planned", emission)
            settle(lock, emission)
    return emission


def plans(game: Game) -> Iterator[Plan]:
    """For the timeline. An improvised one was no plan."""
    states: dict[str, str] = {Emission.State.PLANNED: "waiting", Emission.State.WARNING: "running"}
    for emission in Emission.objects.filter(game=game, improvised=False):
        # One with no warning whose time has come waits only for the pause to end.
        can_start = emission.state == Emission.State.PLANNED and not emission.timer_at
        warning = _("Players get %(seconds)d s of warning.") % {"seconds": emission.warning_seconds}
        yield Plan(
            capfirst(_("emission")),
            "",
            emission.strikes_at or emission.at,
            None,
            states.get(emission.state, "ended"),
            start_route=f"emissions/{emission.pk}/start" if can_start else "",
            detail=warning if can_start else "",
        )


def cancel_emission(*, emission: Emission, by: str = "") -> None:
    with locked(emission.game_id, by=by) as lock:
        emission = current(lock, emission)
        lock.emit("emission.deleted", emission)
        emission.delete()


def settle(lock: Lock, emission: Emission) -> None:
    warning = timedelta(seconds=emission.warning_seconds)
    is_standing = lock.game.standing_since(lock.now) is not None
    if emission.state == Emission.State.PLANNED and emission.at - warning <= lock.now:
        if is_standing and not warning:
            # The first moment that timers have not reached.
            emission.set_deadlines(timer=lock.timer_now + timedelta.resolution)
            emission.save()
            return
        on_time = not is_standing and lock.now <= emission.at - warning + ON_TIME
        emission.state = Emission.State.WARNING
        emission.strikes_at = emission.at if on_time else lock.timer_now + warning
        lock.emit("emission.warned", emission, notice=gettext_noop("An emission is coming!"))
    if emission.strikes_at and emission.strikes_at <= lock.timer_now:
        emission.state, emission.strikes_at = Emission.State.OVER, None
        lock.emit(
            "emission.struck",
            emission,
            count=_scatter(lock),
            notice=gettext_noop("The emission has moved the artifacts."),
        )
    planned = emission.state == Emission.State.PLANNED
    emission.set_deadlines(timer=emission.strikes_at, calendar=emission.at - warning if planned else None)
    emission.save()


def _scatter(lock: Lock) -> int:
    in_play = Artifact.objects.filter(game=lock.game).exclude(state__in=[State.EXTRACTED, State.EXPIRED])
    artifacts, count = list(in_play.select_related("type").prefetch_related(*Artifact.WITH_TIMETABLE)), 0
    for artifact in artifacts:
        lifecycle.advance(lock, artifact)
        if state := rules.after_emission(artifact.state, in_pool=bool(artifact.pool_id)):
            count += 1
            appearing.draw_position(lock, artifact)
            appearing.new_appearance(lock, artifact)
            artifact.state, artifact.spawned_at = state, lock.now
            lock.emit("artifact.scattered", artifact)
            pools.balance_soon(lock, artifact.pool_id)
        appearing.plan(lock, artifact)
    bulk.save_all(artifacts)
    return count
