"""Where players were last seen. Fixes stay in memory, outside the lock, and are saved in batches.

A player's own view follows their latest usable fix. What costs them something, or informs a GM,
follows the believed one: see `world.geo.belief`.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from world.db import bulk
from world.db.compiled import compiled
from world.db.transactions import write_transaction
from world.geo.belief import LONGEST_DEGREE_METERS, TOP_SPEED, Sighting, Track, agree, weigh
from world.geo.fixes import Fix
from world.geo.geometry import distance
from world.models import Game, Jump, LastPosition, Player
from world.models.standstills import CLOCK_SLACK

# What GPS may be off by, for several fixes in a row, without saying so.
JUMP_ALLOWANCE_METERS = 100
# In degrees, and anywhere less than the allowance: such a move needs no measuring.
STEP = JUMP_ALLOWANCE_METERS / LONGEST_DEGREE_METERS
# For so long, a believed fix can stand in for a stray one.
STANDS_IN_FOR = timedelta(seconds=10)
# How long a phone may take to hear that practice is over.
SETTLING = timedelta(seconds=30)

Listener = Callable[[int, UUID, Sighting], None]
# Both are called in the reporter's thread, which may be the event loop, with the game's id, the player's
# id and the sighting. The first hear of each fix that moves the player's view, the second of believed ones.
listeners: list[Listener] = []
belief_listeners: list[Listener] = []


class _Known(NamedTuple):
    game_id: int
    track: Track
    # The last fix that was more than a lone one. Jumps are measured from here.
    anchor: Sighting
    # The last fix with which they did something.
    acted: Sighting | None = None


_unsaved: dict[UUID, _Known] = {}
_saved: dict[UUID, _Known] = {}
_jumps: dict[UUID, Jump] = {}
_guard = threading.Lock()


def report(game_id: int, player_id: UUID, fix: Fix, *, practice: bool = False) -> Sighting | None:
    """Costs no query. None if the fix moves nothing: it is old, or unusable amid good ones."""
    if fix.is_old:
        return None
    new = Sighting(fix, timezone.now())
    with _guard:
        known = _in_memory(player_id)
        track = weigh(known.track if known else None, new, trusted=practice)
        assert track
        if known is None:
            known = _Known(game_id, track, new)
        elif track.believed is new and agree(before := known.track.latest, new):
            _note_jump(player_id, known.anchor, before)
            known = _Known(game_id, track, new, known.acted)
        else:
            known = _Known(game_id, track, known.anchor, known.acted)
        _unsaved[player_id] = known
    if track.latest is not new:
        return None
    for listener in (*listeners, *belief_listeners) if track.believed is new else listeners:
        listener(game_id, player_id, new)
    return new


def report_request(player: Player, fix: Fix) -> Sighting | None:
    """For a request, which may reach another process each time. It queries only when in doubt."""
    known = _in_memory(player.pk)
    in_doubt = known is None or not _would_believe(known.track, fix)
    if in_doubt and (known := _caught_up(player.pk)):
        in_doubt = not _would_believe(known.track, fix)
    is_trusted = bool(known) and in_doubt and any(_practice(player.game_id))
    return report(player.game_id, player.pk, fix, practice=is_trusted)


@compiled
def _practice(game_id: int) -> QuerySet[Game, bool]:
    return Game.objects.filter(pk=game_id).values_list("practice", flat=True)


@contextmanager
def acting_at(player: Player, fix: Fix) -> Iterator[Sighting | None]:
    """Reports the fix of an action. If that succeeds the fix is believed, so hopping about is flagged."""
    seen = report_request(player, fix)
    yield seen
    with _guard:
        known = _in_memory(player.pk)
        if seen is None or known is None or not fix.is_usable or known.track.latest is not seen:
            return
        _note_jump(player.pk, known.anchor, seen)
        _unsaved[player.pk] = _Known(player.game_id, Track(seen, None, known.track.trail), seen, seen)
    if known.track.believed is not seen:
        for listener in belief_listeners:
            listener(player.game_id, player.pk, seen)


def track_of(player_id: UUID) -> Track | None:
    """With what other processes have saved, at one query."""
    known = _caught_up(player_id)
    return known.track if known else None


def tracks_in(game_id: int, player_ids: Collection[UUID]) -> dict[UUID, Track]:
    """As `track_of` for each of these players of one game, at one query in all."""
    tracks = {pk: known.track for pk in player_ids if (known := _in_memory(pk))}
    rows = LastPosition.objects.filter(player__game_id=game_id)
    columns = (field.attname for field in LastPosition._meta.concrete_fields)
    for row in rows.values_list(*columns, named=True):
        own = tracks.get(row.player_id)
        if _is_later(row.doubted_at or row.at, own.latest.at) if own else row.player_id in player_ids:
            tracks[row.player_id] = _track_in(row)
    return tracks


def has_acted_there(player_id: UUID) -> bool:
    """Whether their latest fix came with an action that succeeded, and so is no stray one."""
    known = _in_memory(player_id)
    return known is not None and known.acted is known.track.latest


def track_in_memory(player_id: UUID) -> Track | None:
    """What this process knows, at no query."""
    known = _in_memory(player_id)
    return known.track if known else None


def stand_in_for(player_id: UUID, fix: Fix, *, since: datetime) -> Fix | None:
    """If this fix is not believed: the one that was, just before, unless that came with an action."""
    known = _caught_up(player_id)
    if known is None or _would_believe(known.track, fix):
        return None
    believed = known.track.believed
    is_recent = believed.at >= max(since, timezone.now() - STANDS_IN_FOR)
    return believed.fix if is_recent and believed is not known.acted else None


def last_sightings(player_ids: list[UUID]) -> dict[UUID, Sighting]:
    """Where each player's own view is from."""
    # Memory first: a fix that leaves it meanwhile is then found in the table.
    found = {player_id: known.track.latest for player_id in player_ids if (known := _unsaved.get(player_id))}
    for row in _saved_for(player_ids):
        latest = _track_in(row).latest
        if row.player_id not in found or _is_later(latest.at, found[row.player_id].at):
            found[row.player_id] = latest
    return found


def believed_unsaved(player_id: UUID) -> Sighting | None:
    """What `LastPosition` is about to hold. Erased positions are never brought back from here."""
    known = _unsaved.get(player_id)
    return known.track.believed if known else None


def save_batch(only: Collection[UUID] | None = None) -> None:
    """Nothing is saved for a game that has ended."""
    with _guard:
        batch = dict(_unsaved) if only is None else {one: _unsaved[one] for one in only if one in _unsaved}
        jumps = {one: _jumps.pop(one) for one in list(_jumps) if one in batch}
    if not batch:
        return
    with write_transaction():
        playing = set(_not_ended(list({known.game_id for known in batch.values()})))
        # In order, so that two processes cannot deadlock.
        in_order = sorted(batch.items(), key=lambda pair: pair[0].int)
        bulk.replace_all(
            LastPosition, _columns({pk: one.track for pk, one in in_order if one.game_id in playing})
        )
        # Foreign keys are checked at the commit. This is far cheaper than reading who is still here.
        LastPosition.objects.exclude(Exists(Player.objects.filter(pk=OuterRef("player_id")))).delete()
        if jumps:
            _save_jumps(jumps)
    with _guard:
        for player_id, saved in batch.items():
            if _unsaved.get(player_id) is saved:
                _saved[player_id] = _unsaved.pop(player_id)


def _save_jumps(jumps: dict[UUID, Jump]) -> None:
    # In practice mode, jumping is how players move.
    serious = Player.objects.filter(pk__in=jumps, game__practice=False, game__ended_at=None)
    # So is going back to GPS as practice ends.
    bulk.insert_all(
        [
            jump
            for player_id, reset_at in serious.values_list("pk", "game__reset_at")
            if (jump := jumps[player_id]) and not (reset_at and _began_before(jump, reset_at + SETTLING))
        ]
    )


@compiled
def _not_ended(ids: list[int]) -> QuerySet[Game, int]:
    return Game.objects.filter(pk__in=ids, ended_at=None).values_list("pk", flat=True)


def forget(player_ids: Iterable[UUID]) -> None:
    with _guard:
        for player_id in player_ids:
            for memory in (_unsaved, _saved, _jumps):
                memory.pop(player_id, None)


def _in_memory(player_id: UUID) -> _Known | None:
    return _unsaved.get(player_id) or _saved.get(player_id)


def _is_later(saved: datetime, own: datetime) -> bool:
    """Not one that seems still to come: the clock was put back since."""
    return own < saved <= timezone.now() + CLOCK_SLACK


def _would_believe(track: Track, fix: Fix) -> bool:
    new = Sighting(fix, timezone.now())
    return (weigh(track, new) or track).believed is new


def _caught_up(player_id: UUID) -> _Known | None:
    row = next(iter(_saved_for([player_id])), None)
    with _guard:
        known = _in_memory(player_id)
        if (
            row
            and (track := _track_in(row))
            and (known is None or _is_later(track.latest.at, known.track.latest.at))
        ):
            _unsaved.pop(player_id, None)
            known = _saved[player_id] = _Known(vars(row)["game_id"], track, track.believed)
        return known


@compiled
def _saved_for(player_ids: list[UUID]) -> QuerySet[LastPosition]:
    return LastPosition.objects.filter(player__pk__in=player_ids).annotate(game_id=F("player__game_id"))


def _began_before(jump: Jump, moment: datetime) -> bool:
    return jump.at - timedelta(seconds=jump.seconds) < moment


def _note_jump(player_id: UUID, before: Sighting, after: Sighting) -> None:
    if abs(before.fix.latitude - after.fix.latitude) + abs(before.fix.longitude - after.fix.longitude) < STEP:
        return
    seconds, meters = (after.at - before.at).total_seconds(), distance(before.fix.place, after.fix.place)
    possible = JUMP_ALLOWANCE_METERS + before.fix.accuracy + after.fix.accuracy + TOP_SPEED * max(seconds, 0)
    if meters > possible:
        _jumps[player_id] = Jump(player_id=player_id, at=after.at, meters=meters, seconds=seconds)


def _track_in(row: LastPosition) -> Track:
    believed = Sighting(Fix(row.latitude, row.longitude, row.accuracy, 0, row.from_tracker), row.at)
    latitude, longitude, accuracy = row.doubted_latitude, row.doubted_longitude, row.doubted_accuracy
    if row.doubted_at is None or latitude is None or longitude is None or accuracy is None:
        return Track(believed, None, (believed,))
    doubted = Sighting(Fix(latitude, longitude, accuracy), row.doubted_at)
    return Track(believed, doubted, (believed, doubted))


def _columns(tracks: dict[UUID, Track]) -> dict[str, list[Any]]:
    believed: list[Sighting | None] = [track.believed for track in tracks.values()]
    doubted = [None if track.latest is track.believed else track.latest for track in tracks.values()]
    columns: dict[str, list[Any]] = {
        "player_id": list(tracks),
        "from_tracker": [track.believed.fix.from_tracker for track in tracks.values()],
    }
    for prefix, sightings in (("", believed), ("doubted_", doubted)):
        columns[f"{prefix}at"] = [seen and seen.at for seen in sightings]
        for name in ("latitude", "longitude", "accuracy"):
            columns[prefix + name] = [seen and getattr(seen.fix, name) for seen in sightings]
    return columns


def believed_places(player_ids: list[UUID]) -> dict[UUID, tuple[datetime, float, float]]:
    """For showing players to others: the time, latitude and longitude of each one's last believed fix."""
    # Memory first: a fix that leaves it meanwhile is then found in the table.
    found = {pk: (seen.at, *seen.fix.place) for pk in player_ids if (seen := believed_unsaved(pk))}
    saved = LastPosition.objects.filter(player__in=player_ids)
    for pk, at, latitude, longitude in saved.values_list("player_id", "at", "latitude", "longitude"):
        if pk not in found or _is_later(at, found[pk][0]):
            found[pk] = (at, latitude, longitude)
    return found
