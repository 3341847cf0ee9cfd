"""An emission: after a warning, every free or waiting artifact appears somewhere new."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from artifacts import rules
from artifacts.actions import appearing, bulk_changes, lifecycle
from artifacts.models import Artifact, Backlog, Emission, State
from world.actions.editing import assign, current, require_no_cease_fire
from world.actions.playing import require_not_over
from world.actions.signals import ask_emission_warnings, emission_struck
from world.db import bulk
from world.engine.lock import Lock, locked
from world.engine.plans import HeldUp, Plan
from world.engine.timers import only_if_due
from world.models import Game

# A warning that starts later than this, as after downtime, runs for its full length.
ON_TIME = timedelta(seconds=5)
WARNING = gettext_noop("An emission is coming!")
DEADLY_WARNING = gettext_noop("A deadly emission is coming!")


def plan_emission(
    *, game: Game, at: datetime | None = None, warning_seconds: int = 60, deadly: bool = False, by: str = ""
) -> Emission:
    """With no time, the warning starts now. A time nearer than the warning shortens the warning."""
    with locked(game.pk, by=by) as lock:
        if at and at < lock.now:
            raise ValidationError({"at": _("That time has passed.")})
        if at is None or at - timedelta(seconds=warning_seconds) <= lock.now:
            _require_startable(lock)
        emission = Emission(game=lock.game, improvised=at is None, deadly=deadly)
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
            _require_startable(lock)
            emission.at = lock.now + timedelta(seconds=emission.warning_seconds)
            lock.emit("emission.planned", emission)
            settle(lock, emission)
    return emission


def _require_startable(lock: Lock) -> None:
    require_not_over(lock)
    require_no_cease_fire(lock)


def call_off_at_the_end(lock: Lock) -> None:
    """Or it would strike players, who have long stopped running, when the game is reopened."""
    if lock.game.ended_at:
        begun = Q(state=Emission.State.WARNING) | Q(state=Emission.State.PLANNED, improvised=True)
        for emission in Emission.objects.filter(begun, game=lock.game):
            _skip(lock, emission)


def plans(game: Game) -> Iterator[Plan]:
    """For the timeline. An improvised one was no plan, and shows only while a pause holds it up."""
    states: dict[str, str] = {Emission.State.PLANNED: "waiting", Emission.State.WARNING: "running"}
    for emission in Emission.objects.filter(game=game):
        held_up = _held_up(emission, game.paused_at) if game.paused_at else None
        if emission.improvised and not held_up:
            continue
        can_start = emission.state == Emission.State.PLANNED and not held_up
        warning = _("Players get %(seconds)d s of warning.") % {"seconds": emission.warning_seconds}
        yield Plan(
            _("Deadly emission") if emission.deadly else capfirst(_("emission")),
            "",
            emission.strikes_at or emission.at,
            None,
            states.get(emission.state, "ended"),
            start_route=f"emissions/{emission.pk}/start" if can_start else "",
            detail=warning if can_start else "",
            held_up=held_up,
        )


def _held_up(emission: Emission, paused_at: datetime) -> HeldUp | None:
    seconds = emission.warning_seconds
    if emission.strikes_at:
        seconds = max(math.ceil((emission.strikes_at - paused_at).total_seconds()), 0)
    elif emission.state == Emission.State.OVER or emission.at - timedelta(seconds=seconds) > timezone.now():
        return None
    outcome = _("It will strike %(seconds)d s after the resume. If you skip this, it is called off.")
    return HeldUp(str(emission.pk), outcome % {"seconds": seconds}, partial(_skip, emission=emission))


def _skip(lock: Lock, emission: Emission) -> None:
    """Unlike a deleted one, it stays in the set-up for the next event."""
    emission.state, emission.strikes_at = Emission.State.OVER, None
    lock.emit("emission.skipped", emission)
    settle(lock, emission)


def cancel_emission(*, emission: Emission, by: str = "") -> None:
    with locked(emission.game_id, by=by) as lock:
        emission = current(lock, emission)
        lock.emit("emission.deleted", emission)
        emission.delete()


def settle(lock: Lock, emission: Emission) -> None:
    warning = timedelta(seconds=emission.warning_seconds)
    is_held_up = emission.is_held_up(lock.game, lock.now)
    if not is_held_up and emission.state == Emission.State.PLANNED and emission.at - warning <= lock.now:
        on_time = lock.now <= emission.at - warning + ON_TIME
        emission.state = Emission.State.WARNING
        emission.strikes_at = emission.at if on_time else lock.now + warning
        lock.emit("emission.warned", emission, notice=DEADLY_WARNING if emission.deadly else WARNING)
    if not is_held_up and emission.strikes_at and emission.strikes_at <= lock.now:
        due_at, emission.state, emission.strikes_at = emission.strikes_at, Emission.State.OVER, None
        lock.emit(
            "emission.struck",
            emission,
            count=_scatter(lock),
            notice=gettext_noop("The emission has moved the artifacts."),
        )
        if emission.deadly and not lock.game.is_early(due_at):
            _strike_players(lock, emission, due_at)
    planned = emission.state == Emission.State.PLANNED
    emission.set_deadlines(timer=emission.strikes_at, calendar=emission.at - warning if planned else None)
    emission.save()


def deadly_warnings(game: Game) -> list[str]:
    """What a GM should know before a deadly one."""
    return [warning for answer in ask_emission_warnings.send(game) for warning in answer]


def _strike_players(lock: Lock, emission: Emission, due_at: datetime) -> None:
    # Fast-forward moves a deadline into the past, but the strike is then no older than the jump.
    jump = lock.game.events.filter(kind="clock.fast_forwarded", at__gt=due_at).order_by("number").last()
    at = jump.at if jump else due_at
    # Only one that struck as planned was on the phones beforehand. Of any other they knew by its warning.
    if abs(at - emission.at) <= ON_TIME:
        news = Q(kind="emission.planned", subject_id=str(emission.pk)) | Q(
            kind__in=["game.postponed", "game.created"]
        )
    else:
        news = Q(kind__in=["emission.warned", "game.resumed", "game.reopened", "clock.fast_forwarded"])
    told = lock.game.events.filter(news).order_by("number").last()
    is_news = any(
        event.kind.startswith("emission.") and event.kind != "emission.struck" for event in lock.events
    )
    emission_struck.send(lock, at, told.at if told and not is_news else lock.now)


def _scatter(lock: Lock) -> int:
    in_play = Artifact.objects.filter(game=lock.game).exclude(state__in=[State.EXTRACTED, State.EXPIRED])
    if bulk_changes.are_many(in_play):
        moved = [state for state in State.values if rules.after_emission(state, in_pool=False)]
        return bulk_changes.leave_to_sweep(lock, in_play.filter(state__in=moved), Backlog.EMISSION)
    artifacts, count = list(in_play.select_related("type").prefetch_related(*Artifact.WITH_TIMETABLE)), 0
    for artifact in artifacts:
        lifecycle.advance(lock, artifact)
        count += lifecycle.scatter(lock, artifact)
        appearing.plan(lock, artifact)
    bulk.save_all(artifacts)
    return count
