"""The pause, which stops play and silences the story, and the cease-fire: a pause for a real emergency."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import require_no_cease_fire
from world.actions.signals import play_stopped
from world.engine import plans, timers
from world.engine.lock import Lock, locked, once_released
from world.engine.refusals import Code, Refusal
from world.messages.actions.messages import send_message
from world.models import Game, Standstill

RESUMED = gettext_noop("The game goes on.")
ALL_CLEAR = gettext_noop("All clear. The cease-fire is over.")
# JSON keeps no finer time.
MILLISECOND = timedelta(milliseconds=1)


def pause_game(*, game: Game, text: str = "", by: str = "") -> Game:
    """The text goes to everyone as an urgent message."""
    with locked(game.pk, by=by) as lock:
        _pause(lock)
        if text:
            send_message(game=lock.game, text=text, urgent=True)
    once_released(partial(timers.sweep_game, game.pk))
    return lock.game


def resume_game(*, game: Game, text: str = "", skip: Collection[str] = (), by: str = "") -> Game:
    """What the pause held up now happens, unless `skip` has its id."""
    with locked(game.pk, by=by) as lock:
        require_no_cease_fire(lock)
        _resume(lock, text, skip, notice=None if lock.game.over_since(lock.now) else RESUMED)
    once_released(partial(timers.sweep_game, game.pk))
    return lock.game


def call_cease_fire(*, game: Game, text: str = "", by: str = "") -> Game:
    """Other words replace those in force, and everyone must confirm them anew."""
    text = text or _("Stop playing at once, and stay where you are.")
    with locked(game.pk, by=by) as lock:
        if text != lock.game.emergency_text:
            _pause(lock)
            lock.game.emergency_text, lock.game.emergency_at = text, lock.now
            lock.emit("game.cease_fire", alarm=True, text=text)
            send_message(game=lock.game, text=text, urgent=True, cease_fire=True)
            lock.game.save(update_fields=["emergency_text", "emergency_at"])
    return lock.game


def give_all_clear(
    *, game: Game, text: str = "", skip: Collection[str] = (), at: datetime | None = None, by: str = ""
) -> Game:
    """With `at`, it ends only the cease-fire of that time: a delayed request must not end a later one."""
    with locked(game.pk, by=by) as lock:
        if called_at := lock.game.emergency_at:
            if at and abs(at - called_at) >= MILLISECOND:
                raise Refusal(Code.CEASE_FIRE, _("A new cease-fire has been called, and is still in force."))
            lock.game.emergency_text, lock.game.emergency_at = "", None
            lock.game.save(update_fields=["emergency_text", "emergency_at"])
            lock.emit("game.all_clear", notice=ALL_CLEAR)
            _resume(lock, text, skip)
    once_released(partial(timers.sweep_game, game.pk))
    return lock.game


def _pause(lock: Lock) -> None:
    if not lock.game.paused_at:
        lock.game.paused_at = lock.now
        lock.game.save(update_fields=["paused_at"])
        lock.emit("game.paused")
        play_stopped.send(lock)


def _resume(lock: Lock, text: str, skip: Collection[str], notice: str | None = None) -> None:
    paused_at = lock.game.paused_at
    if paused_at is None:
        return
    for plan in plans.plans_of(lock.game) if skip else ():
        if plan.held_up and plan.held_up.id in skip:
            plan.held_up.skip(lock)
    with timers.keeping_time_left(lock):
        lock.game.paused_at = None
    Standstill.objects.create(game=lock.game, was_over=False, since=paused_at, until=lock.now)
    lock.game.save(update_fields=["paused_at"])
    seconds = round((lock.now - paused_at).total_seconds())
    told: dict[str, Any] = {"notice": notice} if notice else {}
    lock.emit("game.resumed", seconds=seconds, **told)
    if text:
        send_message(game=lock.game, text=text)
