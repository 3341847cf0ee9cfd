"""What a team's leader does: pins, and messages to the team."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current
from world.actions.playing import turn_of
from world.command.models import Pin
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.geo.geometry import Place
from world.messages.actions.messages import send_from
from world.messages.models import Message
from world.models import Player
from world.models.events import Recipients

NOT_LEADER, TOO_MANY_PINS = "NOT_LEADER", "TOO_MANY_PINS"
MOST_PINS = 20
MOST_MESSAGES_A_MINUTE = 10


@contextmanager
def _turn_of_leader(player: Player, age: timedelta | None = None) -> Iterator[tuple[Lock, Player]]:
    """Plans are made before the start and in a pause too. The dead give no orders."""
    with turn_of(player, despite=(Code.NOT_STARTED, Code.PAUSED), age=age) as (lock, player):
        if not (player.leader and player.team_id):
            raise Refusal(NOT_LEADER, _("Only the leader of a team can do that."))
        yield lock, player


def place_pin(*, player: Player, place: Place, text: str, seconds: int, age: timedelta | None = None) -> Pin:
    """Its time counts from when it was placed, so one that waited for signal is no fresher than it is."""
    with _turn_of_leader(player, age) as (lock, player):
        pin = Pin(game=lock.game, author=player.name)
        assign(lock, pin, {"team": player.team, "text": text, **place._asdict()})
        left = timedelta(seconds=seconds) - (age or timedelta())
        if left <= timedelta():
            raise Refusal(Code.NOT_AVAILABLE, _("This pin ran out before your phone had signal."))
        if Pin.objects.filter(team=pin.team, timer_at__gt=lock.timer_now).count() >= MOST_PINS:
            raise Refusal(TOO_MANY_PINS, _("Your team has %d pins already. Remove one first.") % MOST_PINS)
        pin.set_deadlines(timer=lock.timer_now + left)
        pin.save()
        notice = gettext_noop("There is a new pin on your team's map.")
        lock.emit("pin.placed", pin, recipients=_team_of(pin), notice=notice)
    return pin


def take_pin_back(*, player: Player, pin_id: UUID) -> None:
    """One that is gone already, or is another team's, is left alone without a word."""
    with _turn_of_leader(player) as (_lock, player):
        for pin in Pin.objects.filter(pk=pin_id, team=player.team):
            remove_pin(pin=pin)


def remove_pin(*, pin: Pin, by: str = "") -> None:
    with locked(pin.game_id, by=by) as lock:
        pin = current(lock, pin)
        lock.emit("pin.removed", pin, recipients=_team_of(pin))
        pin.delete()


def settle(lock: Lock, pin: Pin) -> None:
    if pin.timer_at and pin.timer_at > lock.timer_now:
        pin.set_deadlines(timer=pin.timer_at)
        pin.save()
    else:
        lock.emit("pin.expired", pin, recipients=_team_of(pin))
        pin.delete()


def write_to_team(*, player: Player, text: str, age: timedelta | None = None) -> Message:
    with _turn_of_leader(player, age) as (lock, player):
        # By the history's times, since a message's own is what the phone claims.
        recent = lock.game.events.filter(kind="message.sent", at__gt=lock.now - timedelta(minutes=1))
        if recent.filter(data__sender=player.name).count() >= MOST_MESSAGES_A_MINUTE:
            raise Refusal(
                Code.COOLDOWN, _("That is too many messages. Wait a minute."), waits=age is not None
            )
        return send_from(lock, player, text)


def _team_of(pin: Pin) -> Recipients:
    return Recipients(teams=frozenset([pin.team_id]))
