"""What must hold of artifacts and emissions, whatever has crashed."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce

from artifacts import rules
from artifacts.models import Artifact, Pickup, Pool, State, Timing
from artifacts.rules import ON_FIELD
from world.engine.history import Detail, NothingTwice, in_flat_memory, key_text
from world.models import Game
from world.models.phases import IN_PLAY

_MAY_EXPIRE = Q(state__in=[State.HIDDEN, State.POOLED]) | Q(~Q(timing=Timing.DURATION), state=State.DORMANT)
WAITING = (
    Q(state__in=[State.SCHEDULED, State.EXTRACTING, State.RESPAWNING])
    | Q(_MAY_EXPIRE, expires_at__isnull=False)
    | ~Q(backlog="")
)
NOBODY = "nobody"
_REPLANNED = {"artifact.edited", "artifact.rescheduled", "artifact.woken"}

nothing_twice = NothingTwice(
    {
        "artifact.appeared": {*_REPLANNED, "artifact.pooled", "artifact.scattered"},
        "artifact.respawned": {*_REPLANNED, "artifact.picked_up"},
        "artifact.expired": {*_REPLANNED, "artifact.revived"},
        "artifact.claim_lapsed": {"artifact.claimed"},
        "emission.warned": {"emission.planned"},
        "emission.struck": {"emission.planned"},
    }
)


def _wins(game: Game) -> QuerySet[Any]:
    return game.events_since_reset.filter(kind="artifact.picked_up").annotate(marker=Detail("marker"))


def one_winner(game: Game) -> Iterator[str]:
    pickups, on_record = Pickup.objects.filter(game=game), 0
    # A deleted player leaves a pickup with no winner.
    its_winner = pickups.filter(marker_id=OuterRef("marker")).values_list(
        Coalesce(key_text("player_id"), Value(NOBODY), output_field=TextField())
    )
    columns = ("marker", "number", "label", key_text("player_id"), Subquery(its_winner))
    for _marker, wins in groupby(
        in_flat_memory(_wins(game).order_by("marker", "number"), *columns), itemgetter(0)
    ):
        (_marker, first, name, player, winner), *others = wins
        for _marker, number, label, *_players in others:
            yield f"{label} has two winners: events {first} and {number}."
        on_record += winner is not None
        if winner is None or winner not in (NOBODY, player):
            yield f"The pickup of {name} in event {first} is not on record for its winner."
    if on_record != pickups.count():
        for (marker,) in sorted(
            pickups.values_list("marker_id").difference(_wins(game).values_list("marker"))
        ):
            yield f"The pickup of marker {marker} is not in the history."


def late_pickups(game: Game) -> Iterator[str]:
    """Each lies between its artifact's appearing and its own arrival, a hold from those that came before."""
    pickups = Pickup.objects.filter(game=game).exclude(player=None)
    late_players = set(pickups.exclude(happened_at=None).values_list("player_id", flat=True).distinct())
    wins = _wins(game).order_by("player_id", "number")
    columns = ("player_id", "marker", "number", "label", Detail("hold_seconds"))
    for player_id, own in groupby(in_flat_memory(wins, *columns) if late_players else (), itemgetter(0)):
        if player_id in late_players:
            yield from _late_pickups_of(pickups.filter(player_id=player_id).in_bulk(), own)


def _late_pickups_of(pickups: dict[str, Pickup], wins: Iterator[Any]) -> Iterator[str]:
    earlier: list[datetime] = []
    for _player_id, marker, number, label, hold_seconds in wins:
        if not (pickup := pickups.pop(marker, None)):
            continue
        if at := pickup.happened_at:
            name = f"The late pickup of {label} in event {number}"
            if not pickup.appeared_at - rules.APPEARANCE_SLACK <= at <= pickup.at:
                yield f"{name} claims a time when it did not lie there."
            gap = rules.least_gap(int(hold_seconds or 0))
            if any(abs(at - other) < gap for other in earlier):
                yield f"{name} is less than a hold from another of its player."
        earlier.append(pickup.done_at)


def within_phases(game: Game) -> Iterator[str]:
    artifacts = Artifact.objects.filter(game=game, backlog="").select_related("type")
    for artifact in artifacts.filter(IN_PLAY, state=State.DORMANT):
        yield f"{artifact} waits for a phase, though nothing holds it back."
    for artifact in artifacts.filter(~IN_PLAY, state__in=rules.HOLDS_A_TURN):
        yield f"{artifact} is in play outside its phase."


def pool_caps(game: Game) -> Iterator[str]:
    pools = Pool.objects.filter(game=game).annotate(
        live=Count("artifacts", filter=Q(artifacts__state__in=ON_FIELD)),
        unclaimed=Count("artifacts", filter=Q(artifacts__state=State.HIDDEN)),
    )
    # Lowering a cap takes nothing out of a player's hands.
    for pool in pools.filter(live__gt=F("max_live"), unclaimed__gt=0):
        yield f"The pool {pool} has {pool.live} artifacts on the field, over its cap of {pool.max_live}."
