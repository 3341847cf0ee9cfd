"""What a deadly emission does to the players. Only a sure position kills."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from enum import Enum, auto

from django.utils.translation import gettext as _

from hazards.actions.dying import die, life_of
from hazards.models import Hazard, Life
from world.engine.lock import Lock, locked
from world.geo import positions
from world.geo.belief import Sighting, Track, is_outside
from world.geo.fences import Region
from world.models import Game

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
    shelters = [(one, Region([one])) for one in Hazard.objects.filter(game=lock.game, kind="shelter")]
    for player in lock.game.players.exclude(token_fingerprint=""):
        life = life_of(lock, player)
        if not life.alive:
            continue
        own = [region for shelter, region in shelters if shelter.is_for(player.team_id)]
        fate = _fate(positions.track_of(player.pk), own, at, lock.now)
        if fate is Fate.DEAD:
            die(lock, player, cause=Life.Cause.EMISSION)
        elif fate is Fate.SPARED or life.spared_at:
            life.spared_at = at if fate is Fate.SPARED else None
            life.save()
            lock.emit("life.spared" if life.spared_at else "life.unlisted", life, player=player)


def _fate(track: Track | None, shelters: list[Region], struck_at: datetime, now: datetime) -> Fate:
    if track is None:
        return Fate.SPARED
    seen = track.believed
    if not (seen.fix.is_usable and now - RECENT <= seen.at <= struck_at + TOO_LATE):
        return Fate.SPARED
    if not _is_exposed(seen, shelters):
        return Fate.SHELTERED
    run = HURRYING_SPEED * abs((struck_at - seen.at).total_seconds())
    is_sure = _is_exposed(seen, shelters, run) and _is_exposed(track.latest, shelters)
    return Fate.DEAD if is_sure else Fate.SPARED


def _is_exposed(seen: Sighting, shelters: list[Region], allowance: float = 0) -> bool:
    return all(is_outside(one.meters_outside(seen.fix.place) - allowance, seen.fix) for one in shelters)


def clear_spared(*, game: Game, by: str = "") -> None:
    with locked(game.pk, by=by) as lock:
        for life in Life.objects.filter(game=game).exclude(spared_at=None).select_related("player"):
            life.spared_at = None
            life.save()
            lock.emit("life.unlisted", life, player=life.player)


def missing_shelters(game: Game) -> Iterator[str]:
    shelters = list(Hazard.objects.filter(game=game, kind=Hazard.Kind.SHELTER))
    if not shelters:
        yield _("This game has no shelter, so a deadly emission kills everyone whose position is known.")
    elif left_out := [team.name for team in game.teams.all() if not any(s.is_for(team.pk) for s in shelters)]:
        yield _("No shelter admits these teams: %(names)s.") % {"names": ", ".join(left_out)}
