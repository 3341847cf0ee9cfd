from artifacts import rules
from artifacts.actions import appearing, pools
from artifacts.actions.placing import put_out
from artifacts.models import Artifact, Timing
from world.engine.lock import Lock
from world.games.actions.resetting import as_new


def restart(lock: Lock, artifact: Artifact) -> None:
    """As if it had just been placed. A duration begins anew."""
    if artifact.timing != Timing.EXACT:
        start = rules.default_start(lock.now, lock.game.opens_at)
        if artifact.timing == Timing.DURATION and artifact.expires_at:
            artifact.expires_at += start - artifact.starts_at - artifact.held_up_for
        artifact.starts_at = start
    artifact.type_id = artifact.defined_type_id
    as_new(artifact)
    put_out(lock, artifact)
    pools.balance_soon(lock, artifact.pool_id)
    appearing.save(lock, artifact)
