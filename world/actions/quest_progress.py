from typing import Any

from world.actions.signals import Deed, deed_done
from world.engine.lock import Lock
from world.models import Player


def count_objective(
    lock: Lock, player: Player, kind: str, *target_ids: Any, amount: int = 1, in_repeats: bool = True
) -> bool:
    """The player has done what a system's kind asks for. Says whether a quest wanted it.

    A deed that costs nothing to do again passes `in_repeats=False`, or a repeatable quest would pay for ever.
    """
    return any(deed_done.send(lock, player, Deed(kind, target_ids, amount, in_repeats)))
