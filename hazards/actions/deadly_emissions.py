"""What a deadly emission does to the players. Only a sure position kills."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from math import inf
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from hazards.models import Hazard, PastEmission, ShelterStay
from hazards.queries import shelters
from world.db import bulk
from world.engine.batches import ROWS_A_STATEMENT
from world.engine.lock import Lock
from world.geo.belief import WANDER_METERS, Sighting, Track, is_outside
from world.geo.fences import Fence, Region, SignFence, Watch, meters_outside_nearest
from world.lives.actions import backlog
from world.lives.actions.dying import die, finish_short_backlog, life_of
from world.lives.models import DEAD, Life, PastDeath
from world.models import Game, Player
from world.tracking import positions
from world.trails.signals import Step

RECENT = timedelta(seconds=30)
# A later fix, as after downtime, may be of someone who has already come out again.
TOO_LATE = timedelta(seconds=10)
# Metres a second. A phone may lose its signal on the last steps into a cellar.
HURRYING_SPEED = 2
SIGN_COVERS = timedelta(minutes=15)


SHELTERED, DEAD_OUTSIDE = "sheltered", "dead"
# A fate is one of those two, or a `Doubt`.
Doubt = Life.Doubt
NOT_SPARED: dict[str, Any] = {"spared_at": None, "spared_reason": "", "spared_answer": None}


def strike(lock: Lock, at: datetime, announced_at: datetime) -> None:
    """Judges everyone now. In a crowd, the deaths are then written from the backlog."""
    PastEmission.objects.create(game=lock.game, at=at, announced_at=announced_at)
    lives = Life.objects.filter(game=lock.game)
    players = lock.game.players.exclude(token_fingerprint="").order_by()
    teams = dict(players.values_list("pk", "team_id"))
    is_returning = Q(timer_at__lte=lock.timer_now)
    already_dead = lives.filter(DEAD & ~is_returning | Q(backlog=Life.Backlog.DEATH))
    for player_id in already_dead.values_list("player_id", flat=True):
        teams.pop(player_id, None)
    judged = _judge(lock, teams, at)
    # Whoever has neither a position nor an open PDA is not on the field.
    judged[Doubt.UNSEEN] -= set(players.filter(first_opened_at=None).values_list("pk", flat=True))
    listed = set(lives.exclude(spared_at=None).values_list("player_id", flat=True))
    _note(lock, judged[DEAD_OUTSIDE], Life.Backlog.DEATH, death_now(lock))
    _note(lock, judged[SHELTERED] & listed, Life.Backlog.LISTING, NOT_SPARED)
    for doubt in Doubt:
        _note(
            lock, judged[doubt], Life.Backlog.LISTING, NOT_SPARED | {"spared_at": at, "spared_reason": doubt}
        )
    finish_short_backlog(lock)


def death_now(lock: Lock) -> dict[str, Any]:
    return NOT_SPARED | {"struck_at": lock.now, "struck_by_timer": lock.timer_now}


def _note(lock: Lock, player_ids: set[UUID], what: str, values: Mapping[str, Any]) -> None:
    if not player_ids:
        return
    rows = dict(Life.objects.filter(game=lock.game).values_list("player_id", "pk"))
    keys = sorted(rows[one] for one in player_ids & rows.keys())
    for start in range(0, len(keys), ROWS_A_STATEMENT):
        backlog.note(lock, Life.objects.filter(pk__in=keys[start : start + ROWS_A_STATEMENT]), what, **values)
    new = Life(game=lock.game, backlog=what, calendar_at=lock.now, due_at=lock.now, **values)
    bulk.insert_copies(new, player_id=list(player_ids - rows.keys()))


def _judge(lock: Lock, teams: Mapping[UUID, UUID | None], at: datetime) -> dict[str, set[UUID]]:
    tracks = positions.tracks_in(lock.game.pk, teams)
    located: dict[UUID | None, dict[UUID, Track]] = defaultdict(dict)
    judged: dict[str, set[UUID]] = defaultdict(set)
    judged[SHELTERED] = _covered_by_signs(lock, Q(player__game=lock.game), teams, tracks, at)
    for player_id in teams.keys() - judged[SHELTERED]:
        if (track := tracks.get(player_id)) is None:
            judged[Doubt.UNSEEN].add(player_id)
        elif not lock.now - RECENT <= track.believed.at <= at + TOO_LATE:
            judged[Doubt.SILENT].add(player_id)
        else:
            located[teams[player_id]][player_id] = track
    for team_id, members in located.items():
        for player_id, fate in zip(members, _fates(lock, team_id, list(members.values()), at), strict=True):
            is_unwarned = fate == DEAD_OUTSIDE and members[player_id].believed.fix.from_tracker
            judged[Doubt.UNWARNED if is_unwarned else fate].add(player_id)
    return judged


def _covered_by_signs(
    lock: Lock, whose: Q, teams: Mapping[UUID, UUID | None], tracks: Mapping[UUID, Track], at: datetime
) -> set[UUID]:
    known = {str(shelter.pk): shelter for shelter in lock.recall(shelters)}
    covered = set()
    for stay in ShelterStay.objects.filter(whose, since__range=(at - SIGN_COVERS, at)) if known else ():
        shelter, track = known.get(stay.fence), tracks.get(stay.player_id)
        is_admitted = shelter and stay.player_id in teams and shelter.is_for(teams[stay.player_id])
        if shelter and is_admitted and has_stayed(shelter, stay.since, track, at):
            covered.add(stay.player_id)
    return covered


def has_stayed(shelter: Hazard, scanned_at: datetime, track: Track | None, struck_at: datetime) -> bool:
    """Where they went after the strike says nothing of it."""
    return not (track and track.believed.at <= struck_at and _fence_of(shelter).has_left(track, scanned_at))


def _fates(lock: Lock, team_id: UUID | None, tracks: Sequence[Track], at: datetime) -> Iterator[str]:
    own = [shelter.region for shelter in lock.recall(shelters) if shelter.is_for(team_id)]
    believed = _meters_outside(own, [track.believed for track in tracks], at)
    doubted = iter(_meters_outside(own, [one.latest for one in tracks if one.latest is not one.believed], at))
    for track, meters in zip(tracks, believed, strict=True):
        seen, latest_meters = track.believed, meters if track.latest is track.believed else next(doubted)
        if not seen.fix.is_usable:
            yield Doubt.POOR
        elif not is_outside(meters, seen.fix):
            yield SHELTERED
        elif is_outside(meters - _run(seen, at), seen.fix) and is_outside(latest_meters, track.latest.fix):
            yield DEAD_OUTSIDE
        else:
            yield Doubt.NEAR


def retrace(lock: Lock, player: Player, step: Step) -> None:
    """A strike is judged by the trail's last fix before it or, with none, by one just after."""
    seen, before = step.track.believed, step.track.before
    for emission in lock.recall(_past_emissions):
        is_last_before = seen.at <= emission.at <= min(step.until, seen.at + RECENT)
        is_first_after = emission.at < seen.at <= emission.at + TOO_LATE and not (
            before and emission.at - before.at <= RECENT
        )
        if is_last_before or is_first_after:
            (fate,) = _fates(lock, player.team_id, [step.track], emission.at)
            is_warned = emission.announced_at <= step.heard_at and not seen.fix.from_tracker
            if fate == DEAD_OUTSIDE and not is_warned:
                fate = Doubt.UNWARNED
            if _covered_by_signs(lock, Q(player=player), {player.pk: player.team_id}, {}, emission.at):
                fate = SHELTERED
            settle_late(lock, player, emission.at, fate)


def settle_late(lock: Lock, player: Player, at: datetime, fate: str) -> None:
    """What a GM has ruled stands, and so does a life that began after the strike."""
    outer, lock.happened_at = lock.happened_at, at
    life = life_of(lock, player)
    is_open = life.alive and not (life.ruled_until and at <= life.ruled_until)
    if is_open and fate == DEAD_OUTSIDE:
        if not PastDeath.objects.filter(player=player, until__gt=at).exists():
            die(lock, player, cause=Life.Cause.EMISSION)
    elif is_open and life.spared_at == at:
        values = NOT_SPARED if fate == SHELTERED else {"spared_reason": fate}
        backlog.note(lock, Life.objects.filter(pk=life.pk), Life.Backlog.LISTING, **values)
        life_of(lock, player)
    lock.happened_at = outer


def _past_emissions(game_id: int) -> list[PastEmission]:
    return list(PastEmission.objects.filter(game_id=game_id).order_by("at"))


def _fence_of(shelter: Hazard) -> Fence:
    return SignFence(str(shelter.pk), [shelter.region])


SHELTER_SIGNS = Watch(
    stays=ShelterStay,
    fences=lambda game: map(_fence_of, shelters(game.pk)),
    entered=lambda lock, player, fence, seen: None,
    leaves_after=None,
    takes_trails=True,
)


def _run(seen: Sighting, struck_at: datetime) -> float:
    return HURRYING_SPEED * abs((struck_at - seen.at).total_seconds())


def _meters_outside(regions: list[Region], sightings: Sequence[Sighting], at: datetime) -> list[float]:
    """Infinite where no shelter is near enough to matter."""
    if not regions or not sightings:
        return [inf] * len(sightings)
    reaches = [max(seen.fix.accuracy, WANDER_METERS) + _run(seen, at) for seen in sightings]
    return meters_outside_nearest(regions, [seen.fix for seen in sightings], reaches)


def missing_shelters(game: Game) -> Iterator[str]:
    if not (known := shelters(game.pk)):
        yield _("This game has no shelter, so a deadly emission kills everyone whose position is known.")
    elif left_out := [team.name for team in game.teams.all() if not any(s.is_for(team.pk) for s in known)]:
        yield _("No shelter admits these teams: %(names)s.") % {"names": ", ".join(left_out)}
