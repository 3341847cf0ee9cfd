"""What must hold of artifacts and emissions, whatever has crashed."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from django.db.models import Count, F, Q

from artifacts import rules
from artifacts.models import ON_FIELD, Artifact, Pickup, Pool, State, Timing
from world.engine.history import NothingTwice
from world.models import Game
from world.models.phases import IN_PLAY

_MAY_EXPIRE = Q(state__in=[State.HIDDEN, State.POOLED]) | Q(~Q(timing=Timing.DURATION), state=State.DORMANT)
WAITING = Q(state__in=[State.SCHEDULED, State.EXTRACTING, State.RESPAWNING]) | Q(
    _MAY_EXPIRE, expires_at__isnull=False
)
_REPLANNED = {"artifact.edited", "artifact.rescheduled", "artifact.woken"}

nothing_twice = NothingTwice(
    {
        "artifact.appeared": {*_REPLANNED, "artifact.pooled", "artifact.scattered"},
        "artifact.respawned": {*_REPLANNED, "artifact.picked_up"},
        "artifact.expired": {*_REPLANNED, "artifact.revived"},
        "artifact.claim_lapsed": {"artifact.claimed"},
        "emission.warned": (),
        "emission.struck": (),
    }
)


def one_winner(game: Game) -> Iterator[str]:
    winners = dict(Pickup.objects.filter(game=game).values_list("marker_id", "player_id"))
    wins = defaultdict(list)
    for event in game.events.filter(kind="artifact.picked_up").order_by("number").iterator():
        wins[event.data.get("marker")].append(event)
    for marker, (first, *others) in wins.items():
        for event in others:
            yield f"{event.label} has two winners: events {first.number} and {event.number}."
        # A deleted player leaves a pickup with no winner.
        if marker not in winners or winners[marker] not in (None, first.player_id):
            yield f"The pickup of {first.label} in event {first.number} is not on record for its winner."
    for marker in sorted(winners.keys() - wins.keys()):
        yield f"The pickup of marker {marker} is not in the history."


def late_pickups(game: Game) -> Iterator[str]:
    """Each lies between its artifact's appearing and its own arrival, a hold from those that came before."""
    pickups = {one.marker_id: one for one in Pickup.objects.filter(game=game).exclude(player=None)}
    earlier: dict[UUID | None, list[datetime]] = defaultdict(list)
    for event in game.events.filter(kind="artifact.picked_up").order_by("number").iterator():
        if not (pickup := pickups.pop(event.data.get("marker"), None)):
            continue
        others = earlier[pickup.player_id]
        if at := pickup.happened_at:
            name = f"The late pickup of {event.label} in event {event.number}"
            if not pickup.appeared_at - rules.APPEARANCE_SLACK <= at <= pickup.at:
                yield f"{name} claims a time when it did not lie there."
            gap = rules.least_gap(event.data.get("hold_seconds", 0))
            if any(abs(at - other) < gap for other in others):
                yield f"{name} is less than a hold from another of its player."
        others.append(pickup.done_at)


def within_phases(game: Game) -> Iterator[str]:
    artifacts = Artifact.objects.filter(game=game).select_related("type")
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
