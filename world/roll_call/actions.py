from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from world.actions.editing import current
from world.actions.playing import GATE, turn_of
from world.engine.lock import Lock, locked
from world.geo.fences import Region
from world.geo.geometry import Place
from world.models import Area, Game, Player
from world.models.events import Recipients
from world.tracking import positions

Presence = Player.Presence
QUESTION = gettext_noop("Are you OK? Open your PDA and answer.")
# A phone that reports from further outside the boundary is at home.
NEAR_METERS = 1000
# Longer than any downtime in an event, and short enough that old games cost nothing.
LOOK_BACK = timedelta(hours=12)
ANSWER_SLACK = timedelta(seconds=5)


def set_presence(*, player: Player, state: str, by: str = "") -> Player:
    """A marshal's word, at any time."""
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        _set(lock, player, state, lock.now)
    return player


def report_presence(*, player: Player, state: str, age: timedelta | None = None) -> Player:
    """Their own word. It is taken however late, but not over a later one."""
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        moment = lock.happened_at or lock.now
        if state == Presence.READY:
            Player.objects.filter(pk=player.pk, presence=Presence.EXPECTED).update(presence=state)
            player.refresh_from_db(fields=["presence"])
        elif not player.presence_at or player.presence_at <= moment:
            _set(lock, player, state, moment)
    return player


def _set(lock: Lock, player: Player, state: str, at: datetime) -> None:
    is_news = player.presence != state
    player.presence, player.presence_at = state, at
    if is_news:
        player.asked_at = player.answered_at = None
    player.save(update_fields=["presence", "presence_at", "asked_at", "answered_at"])
    if is_news:
        lock.emit("roll_call.changed", player, player=player, state=state)


def sign_out_all(*, game: Game, by: str = "") -> None:
    """For a GM who has counted heads."""
    with locked(game.pk, by=by) as lock:
        out = lock.game.players.filter(presence=Presence.ON_FIELD)
        if ids := frozenset(out.values_list("pk", flat=True)):
            out.update(presence=Presence.LEFT, presence_at=lock.now, asked_at=None, answered_at=None)
            lock.emit("roll_call.all_left", lock.game, recipients=Recipients(players=ids), count=len(ids))


def ask_everyone(*, game: Game, by: str = "") -> int:
    """Also in a pause and after the end. Answers how many were asked."""
    positions.save_batch()
    with locked(game.pk, by=by) as lock:
        note_arrivals(lock)
        out = lock.game.players.filter(presence=Presence.ON_FIELD)
        if ids := frozenset(out.values_list("pk", flat=True)):
            out.update(asked_at=lock.now, answered_at=None)
            told = Recipients(players=ids)
            lock.emit("roll_call.asked", lock.game, recipients=told, notice=QUESTION, urgent=True)
    return len(ids)


def answer(*, player: Player, age: timedelta | None = None) -> None:
    """One from before the last question is no answer to it."""
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        moment = lock.happened_at or lock.now
        if player.asked_at and not player.answered_at and moment >= player.asked_at - ANSWER_SLACK:
            player.answered_at = max(moment, player.asked_at)
            player.save(update_fields=["answered_at"])
            lock.emit("roll_call.answered", player, player=player)


def note_arrivals(lock: Lock) -> None:
    """Walking the field is playing too. It leaves no event, since no PDA shows it."""
    if ids := _arrived(lock.game):
        lock.game.players.filter(pk__in=ids).update(presence=Presence.ON_FIELD)


def catch_up(game: Game) -> None:
    """Takes the lock only if somebody has come."""
    if _arrived(game):
        with suppress(Game.DoesNotExist), locked(game.pk) as lock:
            note_arrivals(lock)


def catch_up_everywhere() -> None:
    for game in Game.objects.filter(pk__in=_reporting().values("game")):
        catch_up(game)


def _reporting() -> QuerySet[Player]:
    """Those who are not known to have come, and whose phones have given a position in real play."""
    seen_at = F("last_position__at")
    players = Player.objects.filter(presence__in=[Presence.EXPECTED, Presence.READY], game__practice=False)
    for begins in ("game__starts_at", "game__reset_at", "presence_at"):
        players = players.filter(Q(**{begins: None}) | Q(**{f"{begins}__lt": seen_at}))
    return players.filter(last_position__at__gte=timezone.now() - LOOK_BACK)


def _arrived(game: Game) -> list[UUID]:
    places = (
        _reporting()
        .filter(game=game)
        .values_list("pk", "last_position__latitude", "last_position__longitude")
    )
    if not places:
        return []
    boundaries = game.areas.filter(kind=Area.Kind.BOUNDARY)
    field = Region(list(boundaries)) if boundaries else None
    return [pk for pk, *place in places if not field or field.meters_outside(Place(*place)) <= NEAR_METERS]
