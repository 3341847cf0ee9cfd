"""Scanning the sign of a base or a shelter counts as being there."""

from datetime import timedelta

from django.utils.translation import gettext as _

from hazards.actions import deadly_emissions
from hazards.models import Hazard, PastEmission, ShelterStay
from world.access import tokens
from world.actions.playing import attempt_by
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.lives.actions import returning
from world.lives.actions.dying import DEAD, life_now, life_of
from world.lives.models import Life
from world.models import Player
from world.sessions.guessing import GuessLimit
from world.tracking import positions

SCAN = "scan sign"
SIGN_GUESSES = GuessLimit("sign code", misses=10, window=timedelta(minutes=1))


def scan_sign(*, player: Player, code: str, age: timedelta | None = None) -> tuple[Hazard, Life]:
    with attempt_by(player, SCAN, despite=[DEAD], age=age) as (lock, player, attempt):
        place = _place_with(lock, player, tokens.tidy_code(code))
        attempt.aim(place)
        lock.emit("sign.scanned", place, player=player)
        if place.kind == Hazard.Kind.SHELTER:
            _take_shelter(lock, player, place)
        elif (died_at := life_of(lock, player).died_at) and died_at <= (lock.happened_at or lock.now):
            returning.arrive_by_sign(lock, player, str(place.pk))
        return place, life_now(lock, player)


def _place_with(lock: Lock, player: Player, code: str) -> Hazard:
    SIGN_GUESSES.check(player.pk)
    place = Hazard.objects.filter(game=lock.game, sign_code=code).exclude(kind=Hazard.Kind.ANOMALY).first()
    if place is None:
        SIGN_GUESSES.count_miss(player.pk)
        raise Refusal(Code.WRONG_CODE, _("No base or shelter has that code."))
    if not place.is_for(player.team_id):
        raise Refusal(Code.NOT_AVAILABLE, _("This place is not for your team."))
    return place


def _take_shelter(lock: Lock, player: Player, shelter: Hazard) -> None:
    moment, stays = lock.happened_at or lock.now, ShelterStay.objects.filter(player=player)
    if not stays.filter(since__gt=moment).exists():
        stays.delete()
        ShelterStay.objects.create(player=player, fence=str(shelter.pk), since=moment)
    track = positions.track_of(player.pk)
    covered = PastEmission.objects.filter(
        game=lock.game, at__range=(moment, moment + deadly_emissions.SIGN_COVERS)
    )
    for emission in covered:
        if deadly_emissions.has_stayed(shelter, moment, track, emission.at):
            deadly_emissions.settle_late(lock, player, emission.at, deadly_emissions.SHELTERED)
