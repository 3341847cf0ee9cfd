"""A player enters a room, takes things, and leaves."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from collectibles import rules
from collectibles.actions import lifecycle
from collectibles.models import Collectible, Presence, Room
from world.access import tokens
from world.actions.inventory import put_in_bag, require_free_slot
from world.actions.playing import GATE, attempt_by, turn_of
from world.actions.quests import count_toward_quests
from world.db.compiled import compiled
from world.engine.lock import Lock
from world.engine.refusals import AccessEnded, Code, Refusal
from world.engine.timers import only_if_due
from world.geo.fixes import Fix, require_usable
from world.models import Attempt, BagEntry, Player, Standstill
from world.sessions.guessing import GuessLimit
from world.tracking import positions

STAY = timedelta(minutes=15)
LAPSED = gettext_noop("Your time in the room is up. Enter it again to go on.")
DOOR_CODE_GUESSES = GuessLimit("door code", misses=5, window=timedelta(minutes=1))


def enter_room(*, player: Player, number: int, code: str = "", fix: Fix | None = None) -> Room:
    with attempt_by(player, Attempt.Action.ENTER, fix) as (lock, player, attempt):
        room = Room.objects.get(game=lock.game, number=number)
        attempt.aim(room, fix, room.circle[0] if room.circle else None)
        _require_way_in(room, player, code, fix)
        for spawn in room.collectibles.filter(due_at__lte=lock.now):
            lifecycle.settle_if_due(lock, spawn)
        presence = Presence(game=lock.game, player=player, room=room)
        presence.set_deadlines(timer=None if room.entry == Room.Entry.OPEN else lock.timer_now + STAY)
        presence.save()
        lock.emit("visitor.entered", room, player=player)
        return room


def leave_room(*, player: Player) -> None:
    with turn_of(player, despite=GATE) as (lock, player):
        if presence := Presence.objects.filter(player=player).first():
            show_out(lock, presence)


def leave_if_outside(*, player: Player, fix: Fix) -> None:
    """Takes the lock only for a player who has walked out of their room's circle."""
    presence = _presence_outside(player, fix)
    if presence is None:
        return
    # Their next take, or their next fix, may reach another process.
    positions.save_batch(only=[player.pk])
    if _has_walked_out(presence):
        with suppress(AccessEnded), turn_of(player, despite=GATE) as (lock, player):
            if (presence := _presence_outside(player, fix)) and _has_walked_out(presence):
                show_out(lock, presence, notice=gettext_noop("You have left the room."))


def show_out(lock: Lock, presence: Presence, **data: Any) -> None:
    lock.emit("visitor.left", presence.room, player=presence.player, **data)
    presence.delete()


def settle(lock: Lock, presence: Presence) -> None:
    """Fixes write nothing, so the last one inside is looked for only when the time is up."""
    if presence.timer_at is None or presence.timer_at > lock.timer_now:
        return
    seen_at = _last_seen_inside(presence)
    if seen_at and (left := STAY - _played_since(lock, seen_at)) > timedelta(0):
        presence.set_deadlines(timer=lock.timer_now + left)
        presence.save()
    else:
        show_out(lock, presence, notice=LAPSED)


def _last_seen_inside(presence: Presence) -> datetime | None:
    """A poor fix counts too, as long as it is near: GPS is poor indoors."""
    circle, track = presence.room.circle, positions.track_of(presence.player_id)
    if circle is None or track is None:
        return None
    inside = (
        seen.at for seen in (*track.trail, track.believed, track.latest) if rules.is_near(*circle, seen.fix)
    )
    return max(inside, default=None)


def _played_since(lock: Lock, moment: datetime) -> timedelta:
    """By the timers' clock, which a pause stops and fast-forward moves."""
    jumps = lock.game.events.filter(kind="clock.fast_forwarded", at__gte=moment)
    skipped = sum(data["seconds"] for data in jumps.values_list("data", flat=True))
    stood = Standstill.seconds_between(lock.game, moment, lock.now)
    return lock.timer_now - moment + timedelta(seconds=skipped - stood)


def take(*, player: Player, room_number: int, number: int) -> BagEntry:
    with attempt_by(player, Attempt.Action.TAKE) as (lock, player, attempt):
        spawns = Collectible.objects.filter(room__game=lock.game, room__number=room_number)
        if not spawns.exists():
            raise Refusal(Code.NO_COLLECTIBLES, _("There is nothing to collect in this room."))
        for presence in Presence.objects.filter(player=player, due_at__lte=lock.now):
            only_if_due(settle)(lock, presence)
        _require_in_room(player, room_number)
        spawn = spawns.select_related("room", "item", "original_item").filter(number=number).first()
        if spawn is None:
            raise Refusal(Code.NO_SUCH_COLLECTIBLE, _("There is no such thing in this room."))
        lifecycle.settle_if_due(lock, spawn)
        attempt.aim(spawn)
        if not spawn.available:
            attempt.lost_to(spawn.taken_by if spawn.respawn_at else None)
            raise Refusal(Code.NOT_AVAILABLE, _("It is not there any more."))
        entry = put_in_bag(lock, player, spawn.item, require_free_slot(lock, player))

        spawn.taken_by = player
        lifecycle.emit(lock, "collectible.taken", spawn, player=player, slot=entry.slot, entry=entry.pk)
        lifecycle.taken(lock, spawn)
        count_toward_quests(lock, player, entry.item_id)
        return entry


def _presence_outside(player: Player, fix: Fix) -> Presence | None:
    presence = next(iter(_presence_of(player.pk)), None)
    circle = presence.room.circle if presence else None
    return presence if circle and rules.has_left(*circle, fix) else None


@compiled
def _presence_of(player_id: UUID) -> QuerySet[Presence]:
    return Presence.objects.filter(player_id=player_id).select_related("room")


def _has_walked_out(presence: Presence) -> bool:
    circle, track = presence.room.circle, positions.track_of(presence.player_id)
    if circle is None or track is None:
        return False
    # Neither a tap on the map nor the fix of an action that succeeded is a stray one.
    is_sure = positions.has_acted_there(presence.player_id) or presence.room.game.practice
    return is_sure or rules.has_walked_out(*circle, track)


def _require_in_room(player: Player, number: int) -> None:
    presence = Presence.objects.filter(player=player, room__number=number).select_related("room").first()
    if presence is None:
        raise Refusal(Code.NOT_IN_ROOM, _("You are not in that room."))
    circle = presence.room.circle
    if circle and (track := positions.track_of(player.pk)) and rules.has_left(*circle, track.latest.fix):
        raise Refusal(Code.NOT_IN_ROOM, _("Your GPS puts you outside the room. Walk back into its circle."))


def _require_way_in(room: Room, player: Player, code: str, fix: Fix | None) -> None:
    if room.entry == Room.Entry.CODE:
        DOOR_CODE_GUESSES.check(player.pk)
        if not constant_time_compare(tokens.tidy_code(code), tokens.tidy_code(room.code)):
            DOOR_CODE_GUESSES.count_miss(player.pk)
            raise Refusal(Code.WRONG_CODE, _("That is not this door's code."))
    elif room.circle:
        if fix is None:
            needed = _("This room needs your position.")
            raise ValidationError(dict.fromkeys(("latitude", "longitude", "accuracy"), needed))
        require_usable(fix)
        if not rules.is_inside(*room.circle, fix):
            raise Refusal(Code.TOO_FAR, _("Walk into the room's circle on the map first."))
