"""Places artifacts in bulk. The import has checked the values, and emits the one event for all."""

from collections.abc import Sequence
from decimal import Decimal

from artifacts import rules
from artifacts.actions import appearing, placing
from artifacts.models import Artifact, ArtifactType, Timing
from world.actions.importing import NewSpawn
from world.db.bulk import insert_all
from world.engine.lock import Lock


def ensure_types(lock: Lock, names: set[str]) -> dict[str, ArtifactType]:
    types = {one.name: one for one in ArtifactType.objects.filter(game=lock.game)}
    new = {name: ArtifactType(game=lock.game, name=name) for name in names - types.keys()}
    ArtifactType.objects.bulk_create(new.values(), batch_size=500)
    return types | new


def add_artifacts(lock: Lock, wanted: Sequence[NewSpawn]) -> None:
    times = {"starts_at": rules.default_start(lock.now, lock.game.opens_at), "expires_at": lock.game.ends_at}
    artifacts = []
    for artifact_type, place, values in wanted:
        artifact = Artifact(
            game_id=lock.game.pk,
            type=artifact_type,
            original_latitude=Decimal(f"{place.latitude:.8f}"),
            original_longitude=Decimal(f"{place.longitude:.8f}"),
            timing=Timing.EXACT if values.keys() & times.keys() else Timing.EVENT,
            **{**times, **values},
        )
        with lock.silenced():
            placing.put_out(lock, artifact)
        appearing.plan(lock, artifact)
        artifacts.append(artifact)
    insert_all(artifacts)
