"""What must hold of the things on the field, as they are now."""

from collections.abc import Iterator

from django.db.models import Count, F, Q

from artifacts.models import ON_FIELD, Artifact, Emission, Pool, State
from collectibles.models import Collectible
from spawns.actions.integrity import points_out_of_order
from spawns.models import SpawnPoint
from world.models import Game
from world.models.timed import Timed

WAITING: dict[type[Timed], Q] = {
    Artifact: Q(state__in=[State.SCHEDULED, State.EXTRACTING, State.RESPAWNING])
    | Q(state__in=[State.HIDDEN, State.POOLED], expires_at__isnull=False),
    Emission: ~Q(state=Emission.State.OVER),
    SpawnPoint: Q(enabled=True, current_npc_id=None),
    Collectible: Q(available=False) | Q(evolve_at__isnull=False) | Q(start_hour__isnull=False),
}


def one_npc_a_point(game: Game) -> Iterator[str]:
    points = SpawnPoint.objects.filter(game=game).annotate(live=Count("npcs", filter=Q(npcs__alive=True)))
    for point in points.filter(live__gt=1):
        yield f"The spawn point {point} has {point.live} live NPCs."
    for broken in points_out_of_order().filter(game=game):
        yield f"The spawn point {broken} is out of order: its state, its timer and its NPC disagree."


def pool_caps(game: Game) -> Iterator[str]:
    pools = Pool.objects.filter(game=game).annotate(
        live=Count("artifacts", filter=Q(artifacts__state__in=ON_FIELD)),
        unclaimed=Count("artifacts", filter=Q(artifacts__state=State.HIDDEN)),
    )
    # Lowering a cap takes nothing out of a player's hands.
    for pool in pools.filter(live__gt=F("max_live"), unclaimed__gt=0):
        yield f"The pool {pool} has {pool.live} artifacts on the field, over its cap of {pool.max_live}."


def deadlines(game: Game) -> Iterator[str]:
    for model, waiting in WAITING.items():
        for row in model._default_manager.filter(waiting, game=game, due_at=None):
            yield f"The {model._meta.verbose_name} {row} is waiting, but has no deadline."
