"""A hold that ran on the phone with no signal, and is sent afterwards."""

from datetime import datetime, timedelta

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from artifacts import rules
from artifacts.actions import extraction, hold_endings
from artifacts.actions.hold_endings import Outcome
from artifacts.models import Artifact, Pickup, State, Timing
from artifacts.rules import ON_FIELD
from world.actions import disputes
from world.actions.inventory import require_free_slot
from world.actions.playing import attempt_by
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.geo.fixes import Fix, require_in_reach
from world.geo.geometry import Place
from world.models import Attempt, Player
from world.models.events import Recipients

BEATEN_NOTICE = gettext_noop("Someone with no signal had already taken this artifact.")


def pick_up_late(*, player: Player, marker_id: str, fix: Fix, age: timedelta) -> Pickup:
    """`fix` is from the hold's end, `age` ago. It says nothing of where the player is now."""
    # The winner's repeated request gets its answer, whatever has become of the game.
    earlier = extraction.pickup_of(marker_id, player.game_id)
    if earlier and earlier.player_id == player.pk and (earlier.happened_at or player.game.offline_pickups):
        return earlier
    with attempt_by(player, Attempt.Action.COMPLETE, fix, age=age) as (lock, player, attempt):
        if not lock.game.offline_pickups:
            raise Refusal(Code.NOT_AVAILABLE, _("In this game, a pickup needs a signal."))
        happened_at = lock.now - age
        artifact = extraction.find(lock, marker_id)
        earlier = extraction.describe(attempt, artifact, marker_id, fix)
        if earlier and earlier.player_id == player.pk:
            return earlier
        extraction.require_known(lock, player, artifact, earlier)
        if earlier:
            raise _beaten(lock, player, earlier, fix, happened_at)
        # A hold in progress is not ahead of this.
        attempt.lost_to(None)
        if artifact is None or not _still_lies(lock, artifact, happened_at):
            raise extraction.gone()
        _require_appeared(artifact.appeared_at, happened_at)
        require_in_reach(lock.game, fix, artifact.place)
        _require_a_hold_apart(lock, player, happened_at)
        slot = require_free_slot(lock, player)
        _end_hold(lock, artifact, player)
        return extraction.pick_up(lock, artifact, player, slot, hold_seconds=lock.game.hold_seconds)


def _beaten(lock: Lock, player: Player, pickup: Pickup, fix: Fix, happened_at: datetime) -> Refusal:
    """Only a claim that could have won is put before the GMs."""
    _require_appeared(pickup.appeared_at, happened_at)
    require_in_reach(lock.game, fix, Place(pickup.latitude, pickup.longitude))
    return disputes.beaten(
        lock,
        player,
        prize=f"artifact:{pickup.marker_id}",
        label=pickup.type_name,
        winner=pickup.player,
        won_at=pickup.done_at,
        entry_id=pickup.entry_id,
    )


def _still_lies(lock: Lock, artifact: Artifact, happened_at: datetime) -> bool:
    """What lay there until the end of the game or of its phase waits for late phones, as the scores do."""
    if artifact.state == State.DORMANT:
        return artifact.marked_at is not None
    if artifact.state != State.EXPIRED or not (artifact.marked_at and artifact.expires_at):
        return artifact.state in ON_FIELD
    game_end, own_end = lock.game.over_since(lock.now), artifact.expires_at
    lasted = artifact.timing == Timing.EVENT or (game_end is not None and own_end >= game_end)
    return lasted and happened_at < own_end and lock.now < own_end + timedelta(minutes=lock.game.late_minutes)


def _require_appeared(appeared_at: datetime, happened_at: datetime) -> None:
    if happened_at < appeared_at - rules.APPEARANCE_SLACK:
        raise Refusal(Code.NOT_AVAILABLE, _("This artifact was not there yet."))


def _require_a_hold_apart(lock: Lock, player: Player, happened_at: datetime) -> None:
    gap = rules.least_gap(lock.game.hold_seconds)
    own = Pickup.objects.filter(player=player).annotate(done=Coalesce("happened_at", "at"))
    if own.filter(done__gt=happened_at - gap, done__lt=happened_at + gap).exists():
        raise Refusal(Code.TOO_EARLY, _("This was less than a hold away from another of your pickups."))


def _end_hold(lock: Lock, artifact: Artifact, winner: Player) -> None:
    holder_id = artifact.claimed_by_id
    if holder_id == winner.pk:
        hold_endings.note(holder_id, artifact.marker_id, Outcome.HELD)
    elif holder_id and artifact.state == State.EXTRACTING:
        hold_endings.note(holder_id, artifact.marker_id, Outcome.GONE)
        told = Recipients(players=frozenset([holder_id]))
        lock.emit("artifact.hold_beaten", artifact, recipients=told, holder=holder_id, notice=BEATEN_NOTICE)
