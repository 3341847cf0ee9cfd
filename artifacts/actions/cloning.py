from artifacts import rules
from artifacts.actions import appearing, emissions
from artifacts.actions.placing import put_out
from artifacts.models import Artifact, ArtifactType, Emission, Pool, Timing
from world.db import bulk
from world.engine.cloning import Cloning


def clone_emissions(cloning: Cloning) -> None:
    lock = cloning.lock
    for original in Emission.objects.filter(game=cloning.source, improvised=False):
        emission = cloning.draft(original, **cloning.shifted_times(original))
        if emission.at <= lock.now:
            emission.state = Emission.State.OVER
        else:
            lock.emit("emission.planned", emission)
        emissions.settle(lock, emission)


def clone_artifacts(cloning: Cloning) -> None:
    cloning.copy_all(Pool)
    cloning.copy_all(Emission)
    for originals in cloning.chunks(Artifact.objects.filter(game=cloning.source).order_by("created_at")):
        bulk.insert_all([_as_new(cloning, original) for original in originals])


def _as_new(cloning: Cloning, original: Artifact) -> Artifact:
    lock = cloning.lock
    artifact = cloning.draft(original, type=cloning.copy_of(ArtifactType, original.defined_type_id))
    start, end = rules.default_start(lock.now, lock.game.opens_at), original.expires_at
    if original.timing == Timing.EXACT:
        times = cloning.shifted_times(original)
        start, end = times["starts_at"], times.get("expires_at")
    else:
        end = end and start + (end - original.starts_at - original.held_up_for)
    artifact.starts_at = start
    artifact.expires_at = lock.game.ends_at if original.timing == Timing.EVENT else end
    put_out(lock, artifact)
    appearing.plan(lock, artifact)
    return artifact
