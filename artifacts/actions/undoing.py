"""What artifacts and emissions need after an undo, besides their rows and timers."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from artifacts import rules
from artifacts.actions import appearing, placing, pools
from artifacts.models import Artifact, Emission, Pool, State, Timing
from world.actions.signals import Undone
from world.db import bulk
from world.engine.lock import Lock
from world.models import Standstill


def follow_undo(lock: Lock, undone: Undone) -> None:
    if any(one.state == Emission.State.WARNING for one in undone.rows(Emission)):
        # It could strike at once, at players who have left their shelters.
        raise ValidationError(_("Players have seen that this emission was called off. Start a new one."))
    standstills = list(Standstill.objects.filter(game=lock.game, until__gt=undone.since).order_by("since"))
    returned, start = (
        set(undone.returned.get(Artifact, ())),
        rules.default_start(lock.now, lock.game.opens_at),
    )
    artifacts = undone.rows(Artifact, "type")
    with bulk.saving_changes(artifacts):
        for artifact in artifacts:
            if artifact.pk in returned:
                _catch_up(artifact, standstills)
                placing.follow_event_times(lock, artifact, start)
            may_return = rules.is_within_limit(artifact.pickup_count, artifact.max_respawns)
            if artifact.awaits_respawn and not (artifact.respawn_enabled and may_return):
                artifact.state = State.EXTRACTED
            replaced = undone.reverted.get(Artifact, {}).get(artifact.pk, {})
            # Its holder's PDA has given the hold up.
            if artifact.state == State.EXTRACTING and replaced.get("state") != State.EXTRACTING:
                appearing.drop_claim(artifact)
                artifact.state = State.HIDDEN
    if undone.touches(Artifact) or undone.touches(Pool):
        for key in Pool.objects.filter(game=lock.game).values_list("pk", flat=True):
            pools.balance_soon(lock, key)


def _catch_up(artifact: Artifact, standstills: list[Standstill]) -> None:
    for one in standstills if artifact.timing == Timing.DURATION and artifact.state != State.EXPIRED else ():
        if artifact.starts_at < one.until and artifact.expires_at and artifact.expires_at > one.since:
            artifact.hold_up(one.since, one.until)
