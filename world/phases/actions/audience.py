"""Whether a row that may belong to some teams, or to a phase, exists for a player.

If it does not, they must get the very answer that an unknown id gets, before any other refusal.
"""

from typing import Any
from uuid import UUID

from world.engine.lock import Lock
from world.models import InPhase, Phase, Player
from world.phases.actions import phases


def is_in_play(lock: Lock, row: InPhase) -> bool:
    """As `row.is_in_play`, but never from a phase that was read before the lock, and one query for all."""
    return row.phase_id is None or row.phase_id in lock.recall(_running_phases)


def is_open_to(lock: Lock, row: Any, player: Player) -> bool:
    """For a `ForTeams` and `InPhase` row. What is sent late counts if the phase ran when it happened."""
    if not row.is_for(player.team_id):
        return False
    if row.phase_id is None:
        return True
    phases.catch_up(lock)
    if (moment := lock.happened_at) is None:
        return is_in_play(lock, row)
    return (
        Phase.objects.filter(pk=row.phase_id, started_at__lte=moment).exclude(ended_at__lte=moment).exists()
    )


def _running_phases(game_id: int) -> set[UUID]:
    return set(Phase.objects.filter(game_id=game_id, state=Phase.State.RUNNING).values_list("pk", flat=True))
