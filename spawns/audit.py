"""What must hold of NPCs, whatever has crashed."""

from collections.abc import Iterator

from django.db.models import Count, Q

from spawns.actions.integrity import points_out_of_order
from spawns.models import SpawnPoint
from world.engine.history import NothingTwice
from world.models import Game

WAITING = Q(enabled=True, current_npc_id=None)

nothing_twice = NothingTwice(
    {
        "npc.spawned": {"npc.slain", "npc.removed", "npc.repaired"},
        "npc.slain": {"npc.spawned", "npc.repaired"},
    }
)


def one_npc_a_point(game: Game) -> Iterator[str]:
    points = SpawnPoint.objects.filter(game=game).annotate(live=Count("npcs", filter=Q(npcs__alive=True)))
    for point in points.filter(live__gt=1):
        yield f"The spawn point {point} has {point.live} live NPCs."
    for broken in points_out_of_order().filter(game=game):
        yield f"The spawn point {broken} is out of order: its state, its timer and its NPC disagree."
