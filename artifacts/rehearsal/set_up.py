"""What a rehearsal copies of a game's artifacts."""

import math
from typing import NamedTuple

from django.utils import timezone

from artifacts.models import Artifact, Emission, Pool, Timing
from world.rehearsal.script import Script


class SetUp(NamedTuple):
    artifacts: list[Artifact]
    pools: list[Pool]
    # When each strikes.
    emissions: list[float]


def read(script: Script) -> SetUp:
    game = script.game
    artifacts = Artifact.objects.filter(game=game).select_related("type")
    strikes = [script.offset(one.at) for one in Emission.objects.filter(game=game, improvised=False)]
    return SetUp(
        artifacts=list(artifacts.prefetch_related(*Artifact.WITH_TIMETABLE).order_by("created_at", "pk")),
        pools=list(Pool.objects.filter(game=game).order_by("name", "pk")),
        emissions=[at for at in strikes if 0 <= at < script.seconds],
    )


def lifetime(script: Script, artifact: Artifact) -> tuple[float, float]:
    """Its start and end. Only exact times stay where they are on the calendar."""
    if _has_expired(script, artifact):
        return 0, 0
    phase = script.span_of(artifact)
    begins = max(script.offset(artifact.starts_at), 0) if artifact.timing == Timing.EXACT else 0
    if artifact.expires_at is None:
        ends = math.inf
    elif artifact.timing == Timing.DURATION:
        ends = (
            phase.begins + (artifact.expires_at - artifact.starts_at - artifact.held_up_for).total_seconds()
        )
    else:
        ends = script.offset(artifact.expires_at)
    return phase & (begins, ends)


def _has_expired(script: Script, artifact: Artifact) -> bool:
    """Those that lasted to the event's end still count, so that a past event can be rehearsed."""
    game, now = script.game, timezone.now()
    lasted = game.ends_at and artifact.expires_at and artifact.expires_at >= game.ends_at
    return not lasted and artifact.is_over(now, game.timer_clock(now))


def pool_types(script: Script, pool: Pool) -> dict[str, int]:
    return {key: weight for key, weight in pool.types.items() if key in script.items}
