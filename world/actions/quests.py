from uuid import UUID

from world.actions.signals import target_taken
from world.engine.lock import Lock
from world.models import Player


def count_toward_quests(lock: Lock, player: Player, target_id: UUID) -> None:
    """The player has collected or killed one of the target. The caller's event must name them."""
    target_taken.send(lock, player, target_id)
