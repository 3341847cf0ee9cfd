from artifacts import rules
from artifacts.actions import appearing, emissions
from artifacts.actions.placing import put_out
from artifacts.models import Artifact, ArtifactType, Emission, Pool, Timing
from world.db import bulk
from world.engine.cloning import Cloning


def clone_emissions(cloning: Cloning) -> None:
    lock = cloning.lock
    planned = Emission.objects.filter(game=cloning.source, improvised=False)
    if cloning.keeps_past:
        for emission in planned.filter(at__lte=lock.now - cloning.shift):
            cloning.copy(emission, at=emission.at + cloning.shift, state=Emission.State.OVER)
    for emission in planned.filter(at__gt=lock.now - cloning.shift):
        emissions.plan_emission(
            game=lock.game,
            at=emission.at + cloning.shift,
            warning_seconds=emission.warning_seconds,
            deadly=emission.deadly,
        )


def clone_artifacts(cloning: Cloning) -> None:
    cloning.copy_all(Pool)
    cloning.copy_all(Emission)
    for originals in cloning.chunks(Artifact.objects.filter(game=cloning.source).order_by("created_at")):
        bulk.insert_all([_as_new(cloning, original) for original in originals])


def _as_new(cloning: Cloning, original: Artifact) -> Artifact:
    lock = cloning.lock
    artifact = cloning.draft(original, type=cloning.copy_of(ArtifactType, original.defined_type_id))
    start, end = rules.default_start(lock.now, lock.game.starts_at), original.expires_at
    if original.timing == Timing.EXACT:
        start, end = original.starts_at + cloning.shift, end and end + cloning.shift
    else:
        end = end and start + (end - original.starts_at - original.held_up_for)
    artifact.starts_at = start
    artifact.expires_at = lock.game.ends_at if original.timing == Timing.EVENT else end
    put_out(lock, artifact)
    appearing.plan(lock, artifact)
    return artifact
