"""Messages written beforehand. Like phases, they follow the calendar."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.actions.editing import assign, current, refuse_past, require_story_on
from world.engine.cloning import Cloning
from world.engine.dates import Moved
from world.engine.lock import Lock, locked
from world.engine.plans import HeldUp, Plan
from world.engine.timers import only_if_due
from world.messages.actions.messages import send_message
from world.messages.models import TimedMessage
from world.models import Game

State = TimedMessage.State
MOST_MESSAGES = 500
# So that an event which is brought forward to this very minute still sends its welcome.
STILL_TIMELY = timedelta(minutes=5)


def plan_message(*, game: Game, by: str = "", **values: Any) -> TimedMessage:
    with locked(game.pk, by=by) as lock:
        if TimedMessage.objects.filter(game=game).count() >= MOST_MESSAGES:
            raise ValidationError(_("A game can have at most %d timed messages.") % MOST_MESSAGES)
        message = TimedMessage(game=lock.game)
        assign(lock, message, values)
        refuse_past(lock, "at", message.at)
        lock.emit("timed_message.planned", message)
        settle(lock, message)
    return message


def update_message(*, message: TimedMessage, by: str = "", **values: Any) -> TimedMessage:
    with locked(message.game_id, by=by) as lock:
        message = _up_to_date(lock, message)
        if changed := assign(lock, message, values):
            if message.state == State.SENT:
                raise ValidationError(_("It has been sent already."))
            if "at" in changed:
                refuse_past(lock, "at", message.at)
                message.state = State.WAITING
            lock.emit("timed_message.edited", message)
            settle(lock, message)
    return message


def delete_message(*, message: TimedMessage, by: str = "") -> None:
    """What has been sent stays in the players' inboxes."""
    with locked(message.game_id, by=by) as lock:
        message = _up_to_date(lock, message)
        lock.emit("timed_message.deleted", message)
        message.delete()


def send_now(*, message: TimedMessage, by: str = "") -> TimedMessage:
    """One that has been sent is left as it is."""
    with locked(message.game_id, by=by) as lock:
        message = _up_to_date(lock, message)
        if message.state != State.SENT:
            require_story_on(lock)
            _send(lock, message)
            settle(lock, message)
    return message


def settle(lock: Lock, message: TimedMessage) -> None:
    if (
        message.state == State.WAITING
        and message.at <= lock.now
        and not message.is_held_up(lock.game, lock.now)
    ):
        _send(lock, message)
    message.set_deadlines(timer=None, calendar=message.at if message.state == State.WAITING else None)
    message.save()


def clone_messages(cloning: Cloning) -> None:
    """One whose time has passed in the new game is kept, but not sent."""
    for original in TimedMessage.objects.filter(game=cloning.source):
        message = cloning.draft(original, **cloning.shifted_times(original))
        if message.at <= cloning.lock.now:
            message.state = State.MISSED
        settle(cloning.lock, message)


def restart(lock: Lock, message: TimedMessage) -> None:
    """One that a GM tried out ahead of its time waits for that time again."""
    if message.sent_at and message.sent_at < (lock.game.reset_at or lock.now) <= message.at:
        message.state, message.sent_at = State.WAITING, None
        message.set_deadlines(timer=None, calendar=message.at)
        message.save()


def follow_postponement(lock: Lock, message: TimedMessage, moved: Moved) -> None:
    """One that was sent ahead of the event has been read, and is not sent again."""
    was_ahead = moved.former_start is not None and moved.former["at"] < moved.former_start
    if message.state == State.WAITING:
        if message.at < lock.now - STILL_TIMELY:
            message.state = State.MISSED
            lock.emit("timed_message.skipped", message)
    elif moved.comes_again(lock, message, "at") and not (was_ahead and message.sent_at):
        message.state, message.sent_at = State.WAITING, None
        lock.emit("timed_message.postponed", message)


def plans(game: Game) -> Iterator[Plan]:
    teams = list(game.teams.all())
    for message in TimedMessage.objects.filter(game=game):
        is_waiting = message.state == State.WAITING
        names = ", ".join(team.name for team in teams if str(team.pk) in message.team_ids)
        outcome = _("It will be sent. If you skip this, you can send it later by hand.")
        is_held_up = game.paused_at and is_waiting and message.at <= timezone.now()
        yield Plan(
            _("Urgent message") if message.urgent else capfirst(_("message")),
            message.text,
            message.at if is_waiting else message.sent_at,
            None,
            "waiting" if is_waiting else "ended",
            start_route="" if message.sent_at else f"timed-messages/{message.pk}/send",
            detail=names and _("Only for %(teams)s") % {"teams": names},
            start_label=_("Send now"),
            held_up=HeldUp(str(message.pk), outcome, partial(_skip, message=message)) if is_held_up else None,
        )


def _skip(lock: Lock, message: TimedMessage) -> None:
    message.state = State.MISSED
    lock.emit("timed_message.skipped", message)
    settle(lock, message)


def _up_to_date(lock: Lock, message: TimedMessage) -> TimedMessage:
    message = current(lock, message)
    only_if_due(settle)(lock, message)
    return message


def _send(lock: Lock, message: TimedMessage) -> None:
    message.state, message.sent_at = State.SENT, lock.now
    lock.emit("timed_message.sent", message)
    send_message(
        game=lock.game,
        text=message.text,
        urgent=message.urgent,
        team_ids=message.team_ids,
        planned_id=message.planned_id(lock.game) if message.offline else "",
    )
