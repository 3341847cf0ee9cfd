from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from alerts.models import Alert, AlertPosition
from world.actions.editing import current
from world.actions.playing import GATE, turn_of
from world.engine.lock import Lock, locked
from world.engine.refusals import Refusal
from world.geo.belief import Sighting
from world.geo.fences import Fence, Region
from world.models import Area, Game, Player
from world.tracking import positions

OLDEST_POSITION = timedelta(days=30)
# A request's time in transit is unknown, so moments closer than this cannot be put in order.
IN_TRANSIT = timedelta(seconds=30)
CALLING = ("alert.called", "alert.added_to", "alert.repeated")


class Whereabouts(NamedTuple):
    """Unlike a fix it may lack its accuracy, and is never too old or too poor."""

    latitude: float
    longitude: float
    accuracy: float | None = None
    age_seconds: float = 0


def call_for_help(
    *, player: Player, text: str = "", where: Whereabouts | None = None, age: timedelta | None = None
) -> Alert:
    """A repeat updates the open call, and keeps what it does not give again."""
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        call = _open_calls(player).first()
        if call is None:
            call = _raise(lock, player, Alert.Kind.SOS, text)
            _note_words(lock, call)
            lock.emit("alert.called", call, player=player, alarm=True)
        elif text and text != call.text:
            call.text, call.is_unseen = text, call.state == Alert.State.TAKEN
            call.save()
            _note_words(lock, call)
            lock.emit("alert.added_to", call, player=player, alarm=True)
        else:
            lock.emit("alert.repeated", call, player=player)
        if where:
            _place(lock, call, where)
        elif track := positions.track_of(player.pk):
            _place_at(lock, call, track.believed)
    return call


def move_call(*, player: Player, where: Whereabouts) -> None:
    """Unlike a repeat, this never opens a call."""
    with turn_of(player, despite=GATE) as (lock, player):
        if call := _open_calls(player).first():
            _place(lock, call, where)
            lock.emit("alert.moved", call, player=player)


def withdraw_call(*, player: Player, age: timedelta | None = None) -> None:
    """One that was sent late does not withdraw a call that was made after it."""
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        call = _open_calls(player).first()
        if call and not (age and _was_made_after(lock, call, lock.now - age + IN_TRANSIT)):
            # Whoever has taken it may be on their way, with the console in a pocket.
            call.is_unseen = call.state == Alert.State.TAKEN
            call.state, call.closed_at, call.is_over = Alert.State.CLOSED, lock.now, True
            call.save()
            lock.emit("alert.withdrawn", call, player=player, alarm=call.is_unseen)


def take_alert(*, alert: Alert, updates_seen: int | None = None, by: str = "") -> Alert:
    """The first to take it keeps it. Taking it again acknowledges the caller's new words."""
    with locked(alert.game_id, by=by) as lock:
        alert = current(lock, alert)
        if alert.state == Alert.State.CLOSED:
            raise Refusal("ALERT_CLOSED", _("This alert is already closed."))
        was_unseen, alert.is_unseen = alert.is_unseen, _has_more_than(alert, updates_seen)
        if alert.state == Alert.State.OPEN:
            alert.state, alert.taken_by, alert.taken_at = Alert.State.TAKEN, by[:200], lock.now
            lock.emit("alert.taken", alert, player=alert.player)
        elif was_unseen and not alert.is_unseen:
            lock.emit("alert.acknowledged", alert, player=alert.player)
        else:
            alert.is_unseen = was_unseen
        alert.save()
    return alert


def close_alert(*, alert: Alert, updates_seen: int | None = None, by: str = "") -> Alert:
    """Closing a call that the player has withdrawn acknowledges that."""
    with locked(alert.game_id, by=by) as lock:
        alert = current(lock, alert)
        if alert.state != Alert.State.CLOSED:
            if _has_more_than(alert, updates_seen):
                raise Refusal("ALERT_UPDATED", _("The caller has just said more. Read that first."))
            alert.state, alert.closed_by, alert.closed_at = Alert.State.CLOSED, by[:200], lock.now
            lock.emit("alert.closed", alert, player=alert.player)
        elif alert.is_unseen:
            lock.emit("alert.acknowledged", alert, player=alert.player)
        alert.is_unseen = False
        alert.save()
    return alert


def forbidden_ground(game: Game) -> list[Fence]:
    """One fence for all of it, so that a walk from one part into the next is one stay."""
    areas = list(game.areas.exclude(kind=Area.Kind.ZONE))
    regions = [Region([area]) for area in areas if area.kind == Area.Kind.NO_GO]
    if boundaries := [area for area in areas if area.kind == Area.Kind.BOUNDARY]:
        regions.append(Region(boundaries, inverted=True))
    return [Fence("forbidden", regions)] if regions else []


def is_play_on(game: Game, now: datetime) -> bool:
    """Also past the planned end, for as long as the game is not over."""
    return not game.over_since(now) and (game.starts_at or now) <= now


def begin_trespass(lock: Lock, player: Player, fence: Fence, seen: Sighting) -> None:
    region = fence.region_of(seen.fix)
    assert region
    text = _("Outside the boundary") if region.inverted else region.name or _("No-go area")
    alert = _raise(lock, player, Alert.Kind.NO_GO, text)
    _place_at(lock, alert, seen)
    lock.emit("alert.trespassed", alert, player=player, alarm=True)


def end_trespass(lock: Lock, player: Player, key: str) -> None:
    """The alert stays for a GM to close."""
    for alert in Alert.objects.filter(player=player, kind=Alert.Kind.NO_GO, is_over=False):
        alert.is_over = True
        alert.save()
        lock.emit("alert.returned", alert, player=player)


def _open_calls(player: Player) -> QuerySet[Alert]:
    return Alert.objects.filter(player=player, kind=Alert.Kind.SOS).exclude(state=Alert.State.CLOSED)


def _note_words(lock: Lock, call: Alert) -> None:
    if call.text:
        call.updates.create(text=call.text, at=lock.happened_at or lock.now)


def _has_more_than(alert: Alert, updates_seen: int | None) -> bool:
    """A GM's press may have been on its way while the caller wrote."""
    return updates_seen is not None and alert.updates.count() > updates_seen


def _was_made_after(lock: Lock, call: Alert, moment: datetime) -> bool:
    """A call may have been sent late too, so its arrival does not tell."""
    arrived = lock.game.events.filter(kind__in=CALLING, subject_id=str(call.pk), at__gt=moment)
    return any(
        "happened_at" not in data or datetime.fromisoformat(data["happened_at"]) > moment
        for data in arrived.values_list("data", flat=True)
    )


def _raise(lock: Lock, player: Player, kind: str, text: str) -> Alert:
    last = Alert.objects.filter(game=lock.game).aggregate(last=Max("number", default=0))["last"]
    return Alert.objects.create(
        game=lock.game, player=player, kind=kind, text=text, raised_at=lock.now, number=last + 1
    )


def _place_at(lock: Lock, alert: Alert, seen: Sighting) -> None:
    age = max((lock.now - seen.at).total_seconds(), 0)
    _place(lock, alert, Whereabouts(seen.fix.latitude, seen.fix.longitude, seen.fix.accuracy, age))


def _place(lock: Lock, alert: Alert, where: Whereabouts) -> None:
    at = lock.now - timedelta(seconds=min(where.age_seconds, OLDEST_POSITION.total_seconds()))
    if not AlertPosition.objects.filter(alert=alert, at__gt=at).exists():
        AlertPosition(
            alert_id=alert.pk,
            latitude=where.latitude,
            longitude=where.longitude,
            accuracy=where.accuracy,
            at=at,
        ).save()
