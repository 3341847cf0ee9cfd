"""Tells the systems' watches who has entered and left their fences.

A believed fix is only noted. Notes are judged in batches, and only a crossing takes the game's lock.
"""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from world.db.compiled import compiled
from world.engine.batches import long_work
from world.engine.lock import Lock, locked
from world.engine.systems import System, declared
from world.geo.belief import TRAIL_LENGTH, Sighting, Track
from world.geo.fences import Fence, Inside, Terrain, Watch
from world.models import Event, Game, JudgedTime, Player
from world.models.stays import Stay
from world.tracking import positions

logger = logging.getLogger(__name__)

Fences = dict[str, Fence]

# By game and player, oldest first.
_waiting: dict[int, dict[UUID, list[Track]]] = {}
# With the number of the last event that they are known to be true for.
_fences: dict[tuple[Watch | Terrain, int], tuple[int, Any]] = {}
_guard = threading.Lock()


def note_fix(game_id: int, player_id: UUID, seen: Sighting) -> None:
    """One of `positions.belief_listeners`."""
    if track := positions.track_in_memory(player_id):
        with _guard:
            tracks = _waiting.setdefault(game_id, {}).setdefault(player_id, [])
            tracks[:] = [*tracks[-TRAIL_LENGTH:], track]


def follow_fixes() -> None:
    """What fails here is found again from the player's next fix."""
    with _guard:
        batch = dict(_waiting)
        _waiting.clear()
    for game in _games(list(batch)) if batch else ():
        for watch in _watches():
            try:
                if isinstance(watch, Watch):
                    _follow(watch, game, batch[game.pk])
                elif (ground := _kept(watch, game, watch.read)) is not None:
                    watch.walked(game, ground, batch[game.pk])
            except Exception:
                logger.exception("The fences of game %s could not be checked", game.pk)


def drop_silent() -> None:
    """Those who have been silent for a watch's `leaves_after` leave its fences."""
    for watch in _watches():
        if isinstance(watch, Watch) and watch.leaves_after:
            games = _silent(watch, timezone.now() - watch.leaves_after).values("player__game")
            for game in Game.objects.filter(pk__in=games):
                if watch.is_on(game, timezone.now()):
                    _drop_silent_in(watch, game, timezone.now() - watch.leaves_after)


def _drop_silent_in(watch: Watch, game: Game, since: datetime) -> None:
    stays = _silent(watch, since).filter(player__game=game).select_related("player")
    with long_work(game.pk) as work:
        for stay in work.rows(stays, list(stays.values_list("pk", flat=True))):
            stay.delete()
            watch.left(work.lock, stay.player, stay.fence)


def _silent(watch: Watch, since: datetime) -> QuerySet[Any]:
    return watch.stays._default_manager.filter(since__lt=since).exclude(player__last_position__at__gte=since)


def _watches() -> dict[Watch | Terrain, System]:
    return {watch: system for system in declared() for watch in system.watches}


def _follow(watch: Watch, game: Game, tracks: dict[UUID, list[Track]]) -> None:
    if not watch.is_on(game, timezone.now()):
        return
    fences, stays = fences_of(watch, game), _by_player(_stays_in(watch.stays, game.pk))
    if not (fences or stays):
        return
    for player_id, own in tracks.items():
        for track in own:
            if any(_crossed(fences, stays[player_id], track)):
                _cross(watch, game.pk, player_id, track)
                stays[player_id] = _by_player(_stays_of(watch.stays, player_id))[player_id]
    inside = [
        Inside(player_id, fences[key], own[-1].believed)
        for player_id, own in tracks.items()
        for key in stays[player_id].keys() & fences.keys()
        if fences[key].holds(own[-1])
    ]
    if inside:
        watch.stayed(game, inside)


def _cross(watch: Watch, game_id: int, player_id: UUID, track: Track) -> None:
    """Judged again under the lock, since another process may have been first."""
    with locked(game_id) as lock:
        player = lock.game.players.filter(pk=player_id).first()
        if player is None or not watch.is_on(lock.game, lock.now):
            return
        # The trail's stays come first. A later fix finds this crossing again.
        trail = watch.takes_trails and JudgedTime.unfinished(player)
        if trail and not trail.is_rest_overdue(lock.now):
            return
        cross(lock, watch, player, track, stays_of(watch, player))


def cross(lock: Lock, watch: Watch, player: Player, track: Track, stays: dict[str, datetime]) -> None:
    """Keeps `stays` true."""
    rows = watch.stays._default_manager
    entered, left = _crossed(fences_of(watch, lock.game), stays, track)
    for key in left:
        del stays[key]
        rows.filter(player=player, fence=key).delete()
        watch.left(lock, player, key)
    for fence in entered:
        stays[fence.key] = track.believed.at
        rows.create(player=player, fence=fence.key, since=track.believed.at)
        watch.entered(lock, player, fence, track.believed)


def stays_of(watch: Watch, player: Player) -> dict[str, datetime]:
    return _by_player(_stays_of(watch.stays, player.pk))[player.pk]


def _crossed(fences: Fences, inside: dict[str, datetime], track: Track) -> tuple[list[Fence], list[str]]:
    return (
        [fence for key, fence in fences.items() if key not in inside and fence.has_entered(track)],
        [key for key, since in inside.items() if key not in fences or fences[key].has_left(track, since)],
    )


@compiled
def _stays_in(model: type[Stay], game_id: int) -> QuerySet[Stay, Any]:
    return model._default_manager.filter(player__game_id=game_id).values_list("player", "fence", "since")


@compiled
def _stays_of(model: type[Stay], player_id: UUID) -> QuerySet[Stay, Any]:
    return model._default_manager.filter(player_id=player_id).values_list("player", "fence", "since")


def _by_player(rows: list[tuple[UUID, str, datetime]]) -> dict[UUID, dict[str, datetime]]:
    stays: dict[UUID, dict[str, datetime]] = defaultdict(dict)
    for player_id, key, since in rows:
        stays[player_id][key] = since
    return stays


def fences_of(watch: Watch, game: Game) -> Fences:
    fences: Fences = _kept(watch, game, lambda game: {fence.key: fence for fence in watch.fences(game)})
    return fences


def _kept(watch: Watch | Terrain, game: Game, read: Callable[[Game], Any]) -> Any:
    known = _fences.get((watch, game.pk))
    found = read(game) if known is None or _may_have_changed(watch, game, known[0]) else known[1]
    _fences[watch, game.pk] = game.last_event_number, found
    return found


def _may_have_changed(watch: Watch | Terrain, game: Game, number: int) -> bool:
    if number >= game.last_event_number:
        # A number ahead of the game means that a backup was restored.
        return number > game.last_event_number
    app = _watches()[watch].app
    own = {system.subject for system in declared() if system.app is app and system.subject}
    if not (own or watch.subjects):
        # Nothing says which events are its own.
        return True
    subjects = {"game", "area", "import", *own, *watch.subjects}
    return any(kind.partition(".")[0] in subjects for kind in _kinds_after(game.pk, number))


@compiled
def _kinds_after(game_id: int, number: int) -> QuerySet[Event, str]:
    later = Event.objects.filter(game_id=game_id, number__gt=number)
    return later.order_by().values_list("kind", flat=True).distinct()


@compiled
def _games(ids: list[int]) -> QuerySet[Game]:
    return Game.objects.filter(pk__in=ids)
