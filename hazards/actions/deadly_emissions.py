"""What a deadly emission does to the players. Only a sure position kills."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from enum import Enum, auto
from math import inf
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from hazards.models import Hazard
from world.db import bulk
from world.engine.batches import ROWS_A_STATEMENT
from world.engine.lock import Lock, locked
from world.geo.belief import WANDER_METERS, Sighting, Track, is_outside
from world.geo.fences import Region, meters_outside_nearest
from world.lives.actions import backlog
from world.lives.actions.dying import finish_short_backlog
from world.lives.models import DEAD, Life
from world.models import Game
from world.tracking import positions

RECENT = timedelta(seconds=30)
# A later fix, as after downtime, may be of someone who has already come out again.
TOO_LATE = timedelta(seconds=10)
# Metres a second. A phone may lose its signal on the last steps into a cellar.
HURRYING_SPEED = 2


class Fate(Enum):
    SHELTERED = auto()
    SPARED = auto()
    DEAD = auto()


def strike(lock: Lock, at: datetime) -> None:
    """Judges everyone now. In a crowd, the deaths are then written from the backlog."""
    lives = Life.objects.filter(game=lock.game)
    teams = dict(lock.game.players.exclude(token_fingerprint="").order_by().values_list("pk", "team_id"))
    is_returning = Q(timer_at__lte=lock.timer_now)
    already_dead = lives.filter(DEAD & ~is_returning | Q(backlog=Life.Backlog.DEATH))
    for player_id in already_dead.values_list("player_id", flat=True):
        teams.pop(player_id, None)
    judged = _judge(lock, teams, at)

    rows = dict(lives.values_list("player_id", "pk"))
    listed = set(lives.exclude(spared_at=None).values_list("player_id", flat=True))
    death = {"struck_at": lock.now, "struck_by_timer": lock.timer_now, "spared_at": None}
    for player_ids, what, values in (
        (judged[Fate.DEAD], Life.Backlog.DEATH, death),
        (judged[Fate.SPARED], Life.Backlog.LISTING, {"spared_at": at}),
        (judged[Fate.SHELTERED] & listed, Life.Backlog.LISTING, {"spared_at": None}),
    ):
        keys = sorted(rows[one] for one in player_ids & rows.keys())
        for start in range(0, len(keys), ROWS_A_STATEMENT):
            backlog.note(
                lock, Life.objects.filter(pk__in=keys[start : start + ROWS_A_STATEMENT]), what, **values
            )
        new = Life(game=lock.game, backlog=what, calendar_at=lock.now, due_at=lock.now, **values)
        bulk.insert_copies(new, player_id=list(player_ids - rows.keys()))
    finish_short_backlog(lock)


def _judge(lock: Lock, teams: Mapping[UUID, UUID | None], at: datetime) -> dict[Fate, set[UUID]]:
    tracks = positions.tracks_in(lock.game.pk, teams)
    located: dict[UUID | None, dict[UUID, Track]] = defaultdict(dict)
    judged: dict[Fate, set[UUID]] = {fate: set() for fate in Fate}
    oldest, newest = lock.now - RECENT, at + TOO_LATE
    for player_id, team_id in teams.items():
        track = tracks.get(player_id)
        if track and track.believed.fix.is_usable and oldest <= track.believed.at <= newest:
            located[team_id][player_id] = track
        else:
            judged[Fate.SPARED].add(player_id)

    shelters = [(one, Region([one])) for one in Hazard.objects.filter(game=lock.game, kind="shelter")]
    for team_id, members in located.items():
        own = [region for shelter, region in shelters if shelter.is_for(team_id)]
        believed = _meters_outside(own, [track.believed for track in members.values()], at)
        doubted = {pk: track.latest for pk, track in members.items() if track.latest is not track.believed}
        latest = dict(zip(doubted, _meters_outside(own, list(doubted.values()), at), strict=True))
        for (player_id, track), meters in zip(members.items(), believed, strict=True):
            judged[_fate(track, meters, latest.get(player_id, meters), at)].add(player_id)
    return judged


def _fate(track: Track, believed_meters: float, latest_meters: float, struck_at: datetime) -> Fate:
    """The meters are from each of the two fixes to the nearest shelter."""
    seen = track.believed
    if not is_outside(believed_meters, seen.fix):
        return Fate.SHELTERED
    is_too_far = is_outside(believed_meters - _run(seen, struck_at), seen.fix)
    return Fate.DEAD if is_too_far and is_outside(latest_meters, track.latest.fix) else Fate.SPARED


def _run(seen: Sighting, struck_at: datetime) -> float:
    return HURRYING_SPEED * abs((struck_at - seen.at).total_seconds())


def _meters_outside(shelters: list[Region], sightings: Sequence[Sighting], at: datetime) -> list[float]:
    """Infinite where no shelter is near enough to matter."""
    if not shelters or not sightings:
        return [inf] * len(sightings)
    reaches = [max(seen.fix.accuracy, WANDER_METERS) + _run(seen, at) for seen in sightings]
    return meters_outside_nearest(shelters, [seen.fix for seen in sightings], reaches)


def clear_spared(*, game: Game, by: str = "") -> None:
    with locked(game.pk, by=by) as lock:
        listed = Life.objects.filter(game=game).exclude(spared_at=None)
        backlog.note(lock, listed, Life.Backlog.LISTING, spared_at=None)
        finish_short_backlog(lock)


def missing_shelters(game: Game) -> Iterator[str]:
    shelters = list(Hazard.objects.filter(game=game, kind=Hazard.Kind.SHELTER))
    if not shelters:
        yield _("This game has no shelter, so a deadly emission kills everyone whose position is known.")
    elif left_out := [team.name for team in game.teams.all() if not any(s.is_for(team.pk) for s in shelters)]:
        yield _("No shelter admits these teams: %(names)s.") % {"names": ", ".join(left_out)}
