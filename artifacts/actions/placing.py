"""What a GM does to an artifact."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from artifacts import rules
from artifacts.actions import appearing, bulk_changes, extending, gm_overrides, lifecycle, pools
from artifacts.models import Artifact, State, Timing
from artifacts.rules import ON_FIELD
from world.actions.areas import require_allowed
from world.actions.editing import assign, current
from world.engine.dates import Moved
from world.engine.lock import Lock, locked
from world.geo.geometry import Place, distance
from world.models import Area, Game
from world.models.areas import ground_of
from world.phases.actions.audience import is_in_play
from world.rules import weights


def spawn_artifact(
    *,
    game: Game,
    place: Place,
    duration: timedelta | None = None,
    starts_at: datetime | None = None,
    expires_at: datetime | None = None,
    by: str = "",
    **values: Any,
) -> Artifact:
    """With no duration and no times, the artifact follows the event's start and end."""
    with locked(game.pk, by=by) as lock:
        artifact = Artifact(game=lock.game)
        assign(lock, artifact, values | _origin(place))
        require_allowed(lock, artifact.origin)
        _require_zones(lock, artifact)
        artifact.starts_at = starts_at or rules.default_start(lock.now, lock.game.opens_at)
        if duration:
            artifact.timing, artifact.expires_at = Timing.DURATION, artifact.starts_at + duration
        elif starts_at or expires_at:
            artifact.timing, artifact.expires_at = Timing.EXACT, expires_at or lock.game.ends_at
        else:
            artifact.expires_at = lock.game.ends_at
        _check_times(artifact)
        put_out(lock, artifact)
        appearing.save(lock, artifact)
    return _as_balanced(artifact)


def put_out(lock: Lock, artifact: Artifact) -> None:
    """Give a new, unsaved artifact its first state."""
    artifact.defined_type_id = artifact.type_id
    artifact.latitude, artifact.longitude = artifact.origin
    artifact.spawned_at = max(artifact.starts_at, lock.now)
    lock.emit("artifact.created", artifact)
    lifecycle.advance(lock, artifact)


def edit_artifact(
    *,
    artifact: Artifact,
    place: Place | None = None,
    duration: timedelta | None = None,
    by: str = "",
    **values: Any,
) -> Artifact:
    """Change the definition. Pickups stand, and a running timer keeps its deadline."""
    with locked(artifact.game_id, by=by) as lock:
        artifact = current(lock, artifact)
        lifecycle.settle_if_due(lock, artifact)
        values |= _times(lock, artifact, duration, values) | (_origin(place) if place else {})
        pools.balance_soon(lock, artifact.pool_id)
        if "type" in values:
            values["defined_type"] = values.pop("type")
        former_end = artifact.expires_at
        changed = assign(lock, artifact, values)
        if not changed:
            return artifact
        if changed & {"defined_type", "pool"}:
            artifact.type = artifact.defined_type
        lock.emit("artifact.edited", artifact, fields=sorted(changed))
        if "zones" in changed:
            _require_zones(lock, artifact)
        if changed & {"original_latitude", "original_longitude"}:
            _move(lock, artifact)
        if artifact.awaits_respawn:
            if not (
                artifact.respawn_enabled
                and rules.is_within_limit(artifact.pickup_count, artifact.max_respawns)
            ):
                artifact.state = State.EXTRACTED
            elif changed & {"zones", "respawn_radius_meters"} and not _could_be_drawn(lock, artifact):
                appearing.draw_position(lock, artifact)
        if changed & {"starts_at", "expires_at"}:
            artifact.held_up_for = timedelta(0)
            _check_times(artifact, ending_early="starts_at" not in changed)
            _follow_times(lock, artifact, former_end)
        if changed & {"team_ids", "phase"}:
            gm_overrides.release_if_barred(lock, artifact)
        lifecycle.settle(lock, artifact)
    return _as_balanced(artifact)


def respawn_now(*, artifact: Artifact, by: str = "") -> bool:
    """Bring it onto the field from any state, dropping an end that has passed. False if it is there."""
    with locked(artifact.game_id, by=by) as lock:
        artifact = current(lock, artifact)
        lifecycle.settle_if_due(lock, artifact)
        if artifact.state in ON_FIELD:
            return False
        if not is_in_play(lock, artifact):
            raise ValidationError(_("It is outside its phase. Start the phase, or take it out of the phase."))
        if artifact.state == State.EXTRACTED and artifact.respawn_enabled:
            appearing.draw_position(lock, artifact)
        if artifact.starts_at > lock.now:
            artifact.timing, artifact.starts_at = Timing.EXACT, lock.now
        if artifact.is_over(lock.now, lock.timer_now):
            artifact.timing, artifact.expires_at = Timing.EXACT, None
        artifact.spawned_at = lock.now
        appearing.appear(lock, artifact, "artifact.revived")
        pools.balance_soon(lock, artifact.pool_id)
        appearing.save(lock, artifact)
    return True


def delete_artifact(*, artifact: Artifact, by: str = "") -> None:
    with locked(artifact.game_id, by=by) as lock:
        delete_artifacts(artifacts=[current(lock, artifact)])


def delete_artifacts(*, artifacts: Sequence[Artifact], by: str = "") -> None:
    """Of one game, and read under its lock."""
    with locked(artifacts[0].game_id, by=by) as lock:
        for artifact in artifacts:
            lock.emit("artifact.deleted", artifact)
            pools.balance_soon(lock, artifact.pool_id)
        Artifact.objects.filter(pk__in=[artifact.pk for artifact in artifacts]).only("pk").delete()


def follow_event(lock: Lock, changed: set[str]) -> None:
    """Take along the artifacts whose times hang on the event's start and end."""
    if not changed & {"starts_at", "ends_at", "practice"}:
        return
    start = rules.default_start(lock.now, lock.game.opens_at)
    extended_from = extending.extended_from(lock, changed)
    following = ~Q(timing=Timing.EXACT) | (Q(expires_at=extended_from) if extended_from else Q())
    artifacts = Artifact.objects.filter(following, game=lock.game)
    if bulk_changes.are_many(artifacts):
        bulk_changes.follow_event(lock, artifacts, start)
        has_the_start = Q(starts_at=start) | (Q(starts_at__lte=lock.now) if start <= lock.now else Q())
        artifacts = artifacts.exclude(has_the_start, timing=Timing.EVENT, expires_at=lock.game.ends_at)
    for artifact in artifacts.select_related("type"):
        if follow_event_times(lock, artifact, start, extended_from):
            lifecycle.settle(lock, artifact)


def follow_event_times(
    lock: Lock, artifact: Artifact, start: datetime, extended_from: datetime | None = None
) -> bool:
    """Whether its times have changed. Does not save."""
    before = (artifact.starts_at, artifact.expires_at)
    ended_with_it = extended_from is not None and artifact.expires_at == extended_from
    if artifact.timing != Timing.EXACT and max(start, artifact.starts_at) > lock.now:
        if artifact.timing == Timing.DURATION and artifact.expires_at:
            artifact.expires_at += start - artifact.starts_at
        artifact.starts_at = start
    if artifact.timing == Timing.EVENT or ended_with_it:
        artifact.expires_at = lock.game.ends_at
    if (artifact.starts_at, artifact.expires_at) == before:
        return False
    lock.emit("artifact.rescheduled", artifact)
    _follow_times(lock, artifact, before[1])
    return True


def follow_postponement(lock: Lock, artifact: Artifact, moved: Moved) -> None:
    lock.emit("artifact.rescheduled", artifact)
    _follow_times(lock, artifact, moved.former.get("expires_at"))


def follow_ground(lock: Lock) -> None:
    ground = lock.recall(ground_of)
    upcoming = Artifact.objects.filter(
        game=lock.game, state__in=[State.RESPAWNING, State.SCHEDULED, State.POOLED, State.DORMANT]
    )
    if bulk_changes.are_many(upcoming):
        # Making an instance of each would be most of the time.
        places = upcoming.values_list("pk", "latitude", "longitude") if ground.is_limited else []
        forbidden = [pk for pk, *place in places if not ground.allows(Place(*place))]
        if len(forbidden) <= bulk_changes.FEW:
            upcoming = upcoming.filter(Q(pk__in=forbidden) | Q(~Q(zones={}), state=State.RESPAWNING))
    for artifact in upcoming.select_related("type"):
        zoned = artifact.zones and artifact.state == State.RESPAWNING
        if not ground.allows(artifact.place) or (zoned and not _could_be_drawn(lock, artifact)):
            appearing.draw_position(lock, artifact)
            appearing.save(lock, artifact)
            lock.emit("artifact.redrawn", artifact)


def _as_balanced(artifact: Artifact) -> Artifact:
    """Its pool may have brought it out or put it away as the lock was left."""
    if artifact.pool_id:
        artifact.refresh_from_db()
    return artifact


def _require_zones(lock: Lock, artifact: Artifact) -> None:
    if artifact.zones:
        known = lock.game.areas.filter(kind=Area.Kind.ZONE).values_list("pk", flat=True)
        weights.require_known("zones", artifact.zones, known)


def _could_be_drawn(lock: Lock, artifact: Artifact) -> bool:
    """Whether its upcoming position still fits its zones or its radius."""
    ground = lock.recall(ground_of)
    if artifact.zones.keys() & ground.zones.keys():
        return ground.is_in_zones(artifact.zones, artifact.place)
    return distance(artifact.origin, artifact.place) <= artifact.respawn_radius_meters


def _origin(place: Place) -> dict[str, Decimal]:
    return {
        "original_latitude": Decimal(f"{place.latitude:.8f}"),
        "original_longitude": Decimal(f"{place.longitude:.8f}"),
    }


def _times(
    lock: Lock, artifact: Artifact, duration: timedelta | None, values: dict[str, Any]
) -> dict[str, Any]:
    """The timing, start and end that an edit asks for."""
    start = rules.default_start(lock.now, lock.game.opens_at)
    if duration or values.get("timing") == Timing.EVENT:
        if max(start, artifact.starts_at) <= lock.now:
            start = artifact.starts_at
        timing, end = (Timing.DURATION, start + duration) if duration else (Timing.EVENT, lock.game.ends_at)
        return {"timing": timing, "starts_at": start, "expires_at": end}
    if values.keys() & {"starts_at", "expires_at"}:
        return {"timing": Timing.EXACT, "starts_at": values.get("starts_at", artifact.starts_at) or start}
    return {}


def _check_times(artifact: Artifact, *, ending_early: bool = False) -> None:
    if ending_early and artifact.state not in (State.SCHEDULED, State.DORMANT):
        return
    if artifact.timing == Timing.EXACT and rules.has_ended(artifact.expires_at, artifact.starts_at):
        raise ValidationError({"expires_at": _("The end must come after the start.")})


def _move(lock: Lock, artifact: Artifact) -> None:
    require_allowed(lock, artifact.origin)
    if artifact.state == State.RESPAWNING:
        appearing.draw_position(lock, artifact)
    else:
        artifact.latitude, artifact.longitude = artifact.origin
        if artifact.state != State.DORMANT:
            appearing.new_appearance(lock, artifact)


def _follow_times(lock: Lock, artifact: Artifact, former_end: datetime | None) -> None:
    """A later start takes it off the field again, and a later end brings back one that had ended."""
    if artifact.state == State.EXTRACTED:
        extending.resume_respawn(lock, artifact, former_end)
        if artifact.state == State.EXTRACTED or artifact.starts_at <= lock.now:
            return
    was_waiting = artifact.pickup_count > 0 and artifact.spawned_at > max(lock.timer_now, artifact.starts_at)
    revived = artifact.state == State.EXPIRED and not artifact.is_over(lock.now, lock.timer_now)
    if was_waiting and artifact.respawn_enabled and (revived or artifact.state == State.RESPAWNING):
        artifact.state = State.RESPAWNING
    elif revived or artifact.state == State.SCHEDULED or artifact.starts_at > lock.now:
        appearing.drop_claim(artifact)
        artifact.state, artifact.spawned_at = State.SCHEDULED, max(artifact.starts_at, lock.now)
