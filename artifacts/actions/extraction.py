"""A player holds the button: start, then complete or cancel."""

import math
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from artifacts import rules
from artifacts.actions import appearing, hold_endings, lifecycle, pools
from artifacts.actions.hold_endings import Outcome
from artifacts.models import Artifact, Pickup, State
from artifacts.rules import ON_FIELD
from world.actions.inventory import put_in_bag, require_free_slot
from world.actions.playing import GATE, attempt_by, turn_of
from world.actions.quests import count_toward_quests
from world.db import bulk
from world.db.compiled import compiled
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.geo.fixes import BadFix, Fix, is_in_reach, require_in_reach
from world.geo.geometry import Place
from world.models import Attempt, Player
from world.models.teams import admits
from world.phases.actions import phases
from world.phases.actions.audience import is_open_to
from world.tracking import positions


def start_extraction(*, player: Player, marker_id: str, fix: Fix) -> timedelta:
    """Claim the artifact, and say how long to hold. Asking again does not restart the hold."""
    with attempt_by(player, Attempt.Action.START, fix) as (lock, player, attempt):
        artifact = find(lock, marker_id)
        describe(attempt, artifact, marker_id, fix)
        require_known(lock, player, artifact)
        if artifact is None or artifact.state not in ON_FIELD:
            raise gone()
        _require_no_rival(artifact, player)
        require_in_reach(lock.game, fix, artifact.place)
        require_free_slot(lock, player)
        if artifact.state == State.HIDDEN or artifact.hold_ends_at is None:
            with bulk.saving_changes([artifact]):
                artifact.state = State.EXTRACTING
                artifact.claimed_by = player
                artifact.hold_ends_at = lock.now + timedelta(seconds=lock.game.hold_seconds)
                appearing.plan(lock, artifact)
            lock.emit("artifact.claimed", artifact)
        attempt.begin_hold(marker_id, artifact.hold_ends_at + rules.CLAIM_GRACE)
        return max(artifact.hold_ends_at - lock.now, timedelta(0))


def complete_extraction(*, player: Player, marker_id: str, fix: Fix) -> Pickup:
    # Also while the game is paused, the winner's repeated request gets its answer.
    if (earlier := pickup_of(marker_id, player.game_id)) and earlier.player_id == player.pk:
        return earlier
    with attempt_by(player, Attempt.Action.COMPLETE, fix) as (lock, player, attempt):
        artifact = find(lock, marker_id)
        earlier = describe(attempt, artifact, marker_id, fix)
        if earlier and earlier.player_id == player.pk:
            return earlier
        require_known(lock, player, artifact, earlier)
        if earlier and earlier.happened_at and earlier.player:
            raise Refusal(Code.NOT_AVAILABLE, _("%(name)s got it first.") % {"name": earlier.player.name})
        if earlier:
            raise Refusal(Code.NOT_AVAILABLE, _("Someone else got it first."))
        if artifact is None:
            raise gone()
        _require_finished_hold(lock, artifact, player)
        try:
            _require_still_there(lock, artifact, player, fix)
            slot = require_free_slot(lock, player)
        except (Refusal, BadFix):
            lock.if_refused(partial(_let_go, lock, player, marker_id, Outcome.FINISH_REFUSED))
            raise
        hold_endings.note(player.pk, marker_id, Outcome.HELD)
        return pick_up(lock, artifact, player, slot)


def cancel_extraction(*, player: Player, marker_id: str) -> None:
    with turn_of(player, despite=GATE) as (lock, player):
        _let_go(lock, player, marker_id, Outcome.BROKEN_OFF)


def _let_go(lock: Lock, player: Player, marker_id: str, why: Outcome) -> None:
    artifact = find(lock, marker_id)
    if artifact and artifact.claimed_by_id == player.pk:
        hold_endings.release(lock, artifact, why)
    else:
        hold_endings.note(player.pk, marker_id, Outcome.GONE)


@compiled
def _with_marker(marker_id: str) -> QuerySet[Artifact]:
    # An ordering, or a filter on the game, could steer SQLite off the marker's index.
    return Artifact.objects.filter(marker_id=marker_id).select_related("type")


@compiled
def _pickups(marker_id: str, game_id: int) -> QuerySet[Pickup]:
    return Pickup.objects.filter(marker_id=marker_id, game_id=game_id).select_related("artifact")


def pickup_of(marker_id: str, game_id: int) -> Pickup | None:
    return next(iter(_pickups(marker_id, game_id)), None)


def find(lock: Lock, marker_id: str) -> Artifact | None:
    for artifact in _with_marker(marker_id):
        if artifact.game_id == lock.game.pk:
            if artifact.phase_id:
                phases.catch_up(lock)
                artifact.refresh_from_db()
            lifecycle.settle_if_due(lock, artifact)
            return artifact if artifact.marker_id == marker_id else None
    return None


def describe(attempt: Attempt, artifact: Artifact | None, marker_id: str, fix: Fix) -> Pickup | None:
    """Note what was tried and who was ahead. Returns the appearance's pickup, if it has had one."""
    if artifact and artifact.state in ON_FIELD:
        attempt.aim(artifact, fix, artifact.place)
        if artifact.claimed_by_id != attempt.player_id and artifact.state == State.EXTRACTING:
            attempt.lost_to(artifact.claimed_by)
        return None
    pickup = pickup_of(marker_id, attempt.player.game_id)
    if pickup:
        attempt.aim(pickup, fix, Place(pickup.latitude, pickup.longitude))
        attempt.lost_to(pickup.player)
    return pickup


def require_known(
    lock: Lock, player: Player, artifact: Artifact | None, pickup: Pickup | None = None
) -> None:
    """What is another team's, or outside its phase, is refused as an unknown marker is."""
    if pickup and not admits(pickup.team_ids, player.team_id):
        raise gone()
    source = artifact or (pickup and pickup.artifact)
    if source and not is_open_to(lock, source, player):
        raise gone()


def gone() -> Refusal:
    return Refusal(Code.NOT_AVAILABLE, _("This artifact is no longer there."))


def _require_no_rival(artifact: Artifact, player: Player) -> None:
    if artifact.state == State.EXTRACTING and artifact.claimed_by_id != player.pk:
        raise Refusal(Code.BEING_EXTRACTED, _("Someone else is extracting this artifact."))


def _require_finished_hold(lock: Lock, artifact: Artifact, player: Player) -> None:
    _require_no_rival(artifact, player)
    ends_at = artifact.hold_ends_at
    if artifact.claimed_by_id != player.pk or ends_at is None or lock.now > ends_at + rules.LATE_FINISH:
        if artifact.state not in ON_FIELD:
            raise gone()
        raise Refusal(Code.NOT_AVAILABLE, _("You have no hold on this artifact. Start again."))
    if lock.now < ends_at:
        seconds = math.ceil((ends_at - lock.now).total_seconds())
        raise Refusal(Code.TOO_EARLY, _("Keep holding for %(seconds)d s more.") % {"seconds": seconds})


def _require_still_there(lock: Lock, artifact: Artifact, player: Player, fix: Fix) -> None:
    """One stray fix at the end does not undo a hold whose other fixes were in reach."""
    if is_in_reach(lock.game, fix, artifact.place):
        return
    began = (artifact.hold_ends_at or lock.now) - timedelta(seconds=lock.game.hold_seconds)
    believed = positions.stand_in_for(player.pk, fix, since=began)
    if not (believed and is_in_reach(lock.game, believed, artifact.place)):
        require_in_reach(lock.game, fix, artifact.place)


def pick_up(lock: Lock, artifact: Artifact, player: Player, slot: int, **facts: Any) -> Pickup:
    entry = put_in_bag(lock, player, artifact.type, slot)
    pickup = Pickup(
        marker_id=artifact.marker_id,
        game=lock.game,
        artifact=artifact,
        player=player,
        type_name=artifact.type.name,
        team_ids=artifact.team_ids,
        slot=slot,
        latitude=artifact.latitude,
        longitude=artifact.longitude,
        appeared_at=artifact.spawned_at,
        at=lock.now,
        happened_at=lock.happened_at,
        entry_id=entry.pk,
    )
    bulk.insert_all([pickup])
    lifecycle.picked_up(lock, artifact)
    lock.emit(
        "artifact.picked_up",
        artifact,
        player=player,
        marker=pickup.marker_id,
        entry=entry.pk,
        respawn_at=artifact.next_respawn_at,
        **facts,
    )
    pools.balance_soon(lock, artifact.pool_id)
    count_toward_quests(lock, player, artifact.type_id)
    return pickup
