"""Phases follow the calendar. None changes by itself in a pause or after the end."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, RestrictedError
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.actions.editing import assign, current, refuse_past, require_story_on
from world.db.compiled import compiled
from world.engine.cloning import Cloning
from world.engine.dates import Moved
from world.engine.lock import Lock, locked
from world.engine.plans import HeldUp, Plan
from world.engine.timers import only_if_due
from world.messages.actions.messages import send_message
from world.models import Game, Phase, Standstill
from world.phases.signals import phase_changed

State = Phase.State
MOST_PHASES = 200


def create_phase(*, game: Game, by: str = "", **values: Any) -> Phase:
    """One whose start has passed starts at once."""
    with locked(game.pk, by=by) as lock:
        if Phase.objects.filter(game=game).count() >= MOST_PHASES:
            raise ValidationError(_("A game can have at most %d phases.") % MOST_PHASES)
        phase = Phase(game=lock.game)
        assign(lock, phase, values)
        refuse_past(lock, "ends_at", phase.ends_at)
        phase.save()
        lock.emit("phase.created", phase)
        settle(lock, phase)
    return phase


def update_phase(*, phase: Phase, by: str = "", **values: Any) -> Phase:
    """One that has ended waits again if it is given a start in the future."""
    with locked(phase.game_id, by=by) as lock:
        phase = _up_to_date(lock, phase)
        changed = assign(lock, phase, values)
        if "ends_at" in changed:
            refuse_past(lock, "ends_at", phase.ends_at)
            phase.is_overtime = False
        if "starts_at" in changed and phase.starts_at and phase.starts_at > lock.now:
            if phase.state == State.RUNNING:
                raise ValidationError({"starts_at": _("It is running. End it first, to plan it again.")})
            phase.state, phase.started_at, phase.ended_at = State.WAITING, None, None
        if changed:
            lock.emit("phase.edited", phase, fields=sorted(changed))
            settle(lock, phase)
    return phase


def delete_phase(*, phase: Phase, by: str = "") -> None:
    with locked(phase.game_id, by=by) as lock:
        phase = current(lock, phase)
        lock.emit("phase.deleted", phase)
        try:
            phase.delete()
        except RestrictedError as error:
            counts = Counter(str(row._meta.verbose_name_plural) for row in error.restricted_objects)
            users = ", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items()))
            in_use = _("This phase is in use (%(users)s). Take them out of it first.")
            raise ValidationError(in_use % {"users": users}) from error


def start_phase(*, phase: Phase, by: str = "") -> Phase:
    """One that runs is left as it is. One that has ended runs again."""
    with locked(phase.game_id, by=by) as lock:
        phase = _up_to_date(lock, phase)
        if phase.state != State.RUNNING:
            require_story_on(lock)
            _start(lock, phase, lock.now, is_overtime=bool(phase.ends_at and phase.ends_at < lock.now))
    return phase


def end_phase(*, phase: Phase, by: str = "") -> Phase:
    """One that has not started is called off."""
    with locked(phase.game_id, by=by) as lock:
        phase = _up_to_date(lock, phase)
        if phase.state != State.ENDED:
            require_story_on(lock)
            _end(lock, phase, lock.now)
    return phase


def settle(lock: Lock, phase: Phase) -> None:
    while (at := phase.next_change_at) and at <= lock.now and not phase.is_held_up(lock.game, lock.now):
        change = _start if phase.state == State.WAITING and phase.starts_at else _end
        pause = Standstill.around(lock.game, at, was_over=False)
        change(lock, phase, pause.until if pause else at)
    _save(phase)


settle_if_due = only_if_due(settle)


def catch_up(lock: Lock) -> None:
    """Before a player's action, so that a late tick neither allows nor refuses it."""
    for phase in _due(lock.game.pk, lock.now):
        settle_if_due(lock, phase)


def clone_phases(cloning: Cloning) -> None:
    """One whose end has passed in the new game is over, and sends no message."""
    for original in Phase.objects.filter(game=cloning.source):
        phase = cloning.draft(original, **cloning.shifted_times(original))
        if phase.ends_at and phase.ends_at <= cloning.lock.now:
            phase.state, phase.ended_at = State.ENDED, phase.ends_at
        settle(cloning.lock, phase)


def restart(lock: Lock, phase: Phase) -> None:
    """One that a GM tried out ahead of its time waits for that time again."""
    if (
        phase.started_at
        and phase.starts_at
        and phase.started_at < (lock.game.reset_at or lock.now) <= phase.starts_at
    ):
        phase.state, phase.started_at, phase.ended_at, phase.is_overtime = State.WAITING, None, None, False
        _announce(lock, "phase.edited", phase)


def follow_postponement(lock: Lock, phase: Phase, moved: Moved) -> None:
    """What the calendar began or ended waits again. One that now lies in the past sends no message."""
    ends_again = moved.comes_again(lock, phase, "ends_at")
    if moved.comes_again(lock, phase, "starts_at") or (ends_again and phase.state == State.ENDED):
        if phase.state == State.RUNNING:
            _end(lock, phase, lock.now)
        phase.state, phase.started_at, phase.ended_at = State.WAITING, None, None
        _announce(lock, "phase.edited", phase)
    elif phase.state == State.WAITING and phase.ends_at and phase.ends_at <= lock.now:
        _end(lock, phase, lock.now)
    if phase.ends_at and phase.ends_at > lock.now:
        phase.is_overtime = False


def plans(game: Game) -> Iterator[Plan]:
    for phase in Phase.objects.filter(game=game):
        is_running, has_ended = phase.state == State.RUNNING, phase.state == State.ENDED
        starts_at, ends_at = phase.starts_at, phase.ends_at
        if is_running or has_ended:
            starts_at, ends_at = phase.started_at, phase.ended_at or phase.next_change_at
        yield Plan(
            capfirst(_("phase")),
            phase.name,
            starts_at,
            ends_at,
            phase.state,
            start_route="" if is_running else f"phases/{phase.pk}/start",
            end_route=f"phases/{phase.pk}/end" if is_running else "",
            detail=phase.message and _("Message to all: %(text)s") % {"text": phase.message},
            start_label=_("Start again") if has_ended and phase.started_at else "",
            held_up=_held_up(phase) if game.paused_at else None,
        )


def _held_up(phase: Phase) -> HeldUp | None:
    now = timezone.now()
    if phase.next_change_at is None or phase.next_change_at > now:
        return None
    if phase.state == State.RUNNING:
        outcome = _("It will end. If you skip this, it runs until you end it.")
    elif not phase.starts_at:
        # It never started, so nobody will notice that it is over.
        return None
    elif phase.ends_at and phase.ends_at <= now:
        outcome = _("It will start and end at once, because its time is over.")
    else:
        outcome = _("It will start. If you skip this, you can start it later by hand.")
    return HeldUp(str(phase.pk), outcome, partial(_skip, phase=phase))


def _skip(lock: Lock, phase: Phase) -> None:
    lock.emit("phase.skipped", phase)
    if phase.state == State.RUNNING:
        phase.is_overtime = True
        _save(phase)
    else:
        _end(lock, phase, lock.now)


@compiled
def _due(game_id: int, now: datetime) -> QuerySet[Phase]:
    return Phase.objects.filter(game_id=game_id, due_at__lte=now).order_by("due_at")


def _up_to_date(lock: Lock, phase: Phase) -> Phase:
    catch_up(lock)
    return current(lock, phase)


def _start(lock: Lock, phase: Phase, at: datetime, is_overtime: bool = False) -> None:
    phase.state, phase.started_at, phase.ended_at, phase.is_overtime = State.RUNNING, at, None, is_overtime
    _announce(lock, "phase.started", phase)
    if phase.message:
        send_message(game=lock.game, text=phase.message)


def _end(lock: Lock, phase: Phase, at: datetime) -> None:
    phase.state, phase.ended_at = State.ENDED, at
    _announce(lock, "phase.ended", phase)


def _announce(lock: Lock, kind: str, phase: Phase) -> None:
    _save(phase)
    lock.emit(kind, phase)
    lock.forget()
    phase_changed.send(lock, phase)


def _save(phase: Phase) -> None:
    phase.set_deadlines(timer=None, calendar=phase.next_change_at)
    phase.save()
