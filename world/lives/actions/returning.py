"""The way back: a wait at a base or, for someone whom no base admits, a timer."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Q

from world.actions.signals import Undone
from world.db import bulk
from world.engine.lock import Lock
from world.geo.belief import Sighting, Track
from world.geo.fences import Fence, Region, SignFence, Watch
from world.geo.fixes import WORST_USABLE_ACCURACY
from world.lives import rules
from world.lives.actions import backlog
from world.lives.actions.clocks import time_of_day, timer_at, timer_then
from world.lives.models import DEAD, BaseStay, Life, PastDeath
from world.lives.signals import Base, ask_bases, player_returned
from world.models import Game, JudgedTime, Player
from world.models.events import Recipients
from world.models.standstills import CLOCK_SLACK
from world.tracking import crossings, positions

# Begins the fence's key in a stay that began with a scan of the base's sign.
BY_SIGN = "sign "
# How often the sweep looks at a wait that is over, unless the rest of a trail says otherwise.
LOOK_AGAIN = timedelta(seconds=10)


class BaseFence(Fence):
    """Easier to enter than most, or poor signal would keep the dead out for ever."""

    def has_entered(self, track: Track) -> bool:
        fix = track.believed.fix
        doubt = min(fix.accuracy, WORST_USABLE_ACCURACY)
        return track.latest == track.believed and self.regions[0].meters_outside(fix.place) <= doubt


def bases_of(game_id: int) -> list[Base]:
    return [base for answer in ask_bases.send(game_id) for base in answer]


def open_to(life: Life, team_id: UUID | None, bases: list[Base]) -> list[Base]:
    return [one for one in bases if one.is_for(team_id) and not one.is_used_up_by(life.uses_of(one.key))]


def settle(lock: Lock, life: Life) -> None:
    """Up to the moment that is being judged. A wait that was over by then is not planned again."""
    returns_at = life.timer_at
    if life.alive or not _is_over(lock, life, returns_at):
        returns_at = None if life.alive else plan(lock, life)
    is_in_time = lock.happened_at or not lock.game.over_since(lock.now)
    if returns_at and is_in_time and _is_over(lock, life, returns_at):
        assert life.died_at
        bring_back(lock, life, "life.returned", time_of_day(lock, returns_at, not_before=life.died_at))
    else:
        life.wait_until(returns_at)
        if returns_at and returns_at <= lock.timer_now and not (lock.happened_at or life.backlog):
            life.due_at = lock.now + LOOK_AGAIN
        save(life)


def _is_over(lock: Lock, life: Life, returns_at: datetime | None) -> bool:
    """While more of a trail follows, a wait that began in it has lasted only until its next fix."""
    if returns_at is None or returns_at > timer_then(lock):
        return False
    if life.at_base_since is None or (trail := JudgedTime.unfinished(life.player)) is None:
        return True
    if not life.at_base_since <= timer_at(lock, trail.next_fix_at) < returns_at:
        return True
    # The rest may never come, as from a phone that is lost. Then it is enough to be seen there.
    track = positions.track_of(life.player_id)
    fence = crossings.fences_of(BASES, lock.game).get(life.base_key)
    return bool(track and fence and trail.is_rest_overdue(track.believed.at) and fence.holds(track))


def save(life: Life) -> None:
    if life.pk:
        bulk.save_all([life])
    else:
        life.save()


def bring_back(lock: Lock, life: Life, event_kind: str, at: datetime) -> None:
    assert life.died_at
    past = PastDeath(
        player=life.player,
        since=life.died_at,
        until=at,
        loot_code=life.loot_code,
        loot=life.loot,
        **life.tally(),
    )
    bulk.insert_all([past])
    if life.base_key or event_kind == "life.revived":
        # A sign is good for one return.
        forget_signs(life.player)
    if event_kind == "life.returned":
        _count_use(lock, life)
    clear_death(life)
    life.dose, life.dosed_until, life.dosed_spans, life.treatments = 0, at, [], 0
    save(life)
    lock.emit(event_kind, life, player=life.player)
    player_returned.send(lock, life.player)


def _count_use(lock: Lock, life: Life) -> None:
    key = life.base_key
    is_limited = key and any(one.key == key and one.uses_in_a_row for one in lock.recall(bases_of))
    life.last_base_key, life.last_base_uses = (key, life.uses_of(key) + 1) if is_limited else ("", 0)


def forget_signs(player: Player) -> None:
    BaseStay.objects.filter(player=player, fence__startswith=BY_SIGN).delete()


def clear_death(life: Life) -> None:
    life.died_at = life.dead_since = life.at_base_since = life.loot = None
    life.cause = life.loot_code = life.base_key = ""
    life.wait_until(None)


def bases_changed(lock: Lock) -> None:
    """For a system whose answer to `ask_bases` has changed. The dead are pointed to the bases of now."""
    concerned = Life.objects.filter(DEAD | ~Q(last_base_key=""), game=lock.game)
    told = Recipients(players=frozenset(concerned.values_list("player_id", flat=True)))
    lock.emit("life.bases_changed", recipients=told)
    _plan_all_again(lock)


def _plan_all_again(lock: Lock) -> None:
    lock.forget()
    dead = Life.objects.filter(DEAD, game=lock.game)
    if dead.count() > backlog.AT_ONCE:
        backlog.note(lock, dead.filter(backlog=""), Life.Backlog.WAIT)
        return
    for life in dead.select_related("player"):
        plan_again(lock, life)


def follow_settings(lock: Lock, changed: set[str]) -> None:
    if changed & {"lives", "return_seconds"}:
        _plan_all_again(lock)


def follow_player(lock: Lock, player: Player) -> None:
    for life in Life.objects.filter(DEAD, player=player):
        life.player = player
        plan_again(lock, life)


def arrive_by_sign(lock: Lock, player: Player, base_key: str) -> None:
    """For a dead player. The wait then runs with no GPS, until a believed fix shows them elsewhere."""
    key, moment = BY_SIGN + base_key, lock.happened_at or lock.now
    BaseStay.objects.filter(player=player, fence__startswith=BY_SIGN).exclude(fence=key).delete()
    stay, _is_new = BaseStay.objects.get_or_create(player=player, fence=key, defaults={"since": moment})
    # An outbox goes out in order, so no older fix is still to come.
    JudgedTime.objects.filter(player=player, next_fix_at__lt=moment - CLOCK_SLACK).update(next_fix_at=None)
    follow_player(lock, player)
    track, fence = positions.track_of(player.pk), crossings.fences_of(BASES, lock.game).get(key)
    if track and fence and fence.has_left(track, stay.since) and not JudgedTime.unfinished(player):
        # The scan arrived late, and they have been seen elsewhere since.
        lock.happened_at = track.believed.at
        stay.delete()
        follow_player(lock, player)


def plan_again(lock: Lock, life: Life) -> None:
    before = life.timer_at, life.base_key
    with lock.savepoint(by=""):
        settle(lock, life)
        if not life.alive and before != (life.timer_at, life.base_key):
            lock.emit("life.wait_changed", life, player=life.player)


def plan(lock: Lock, life: Life) -> datetime | None:
    """When they return, if they stay where they are. Notes the base at which they wait."""
    assert life.dead_since
    is_out = life.lives_left(lock.game.lives) == 0
    bases = [] if is_out else open_to(life, life.player.team_id, lock.recall(bases_of))
    base, since = _base_around(life.player_id, bases) if bases else (None, None)
    life.base_key = base.key if base else ""
    # A hit that is sent late may be from before they came here.
    arrival = max(timer_then(lock), timer_at(lock, since), life.dead_since) if base else None
    life.at_base_since = arrival and min(life.at_base_since or arrival, arrival)
    if base and life.at_base_since:
        ready_at = life.at_base_since + timedelta(seconds=base.wait_seconds)
        return rules.next_wave(ready_at, base.wave_seconds, lock.game.timers_moved_seconds)
    return None if bases or is_out else life.dead_since + timedelta(seconds=lock.game.return_seconds)


def _base_around(player_id: UUID, bases: list[Base]) -> tuple[Base | None, datetime | None]:
    """With the time since which they have been there."""
    stays = BaseStay.objects.filter(player_id=player_id).order_by("-since").values_list("fence", "since")
    since = {key.removeprefix(BY_SIGN): moment for key, moment in stays}
    base = min((one for one in bases if one.key in since), key=lambda one: one.wait_seconds, default=None)
    return base, since[base.key] if base else None


def _fences(game: Game) -> Iterator[Fence]:
    for base in bases_of(game.pk):
        regions = [Region([base])]
        yield from (BaseFence(base.key, regions), SignFence(BY_SIGN + base.key, regions))


def _entered(lock: Lock, player: Player, fence: Fence, seen: Sighting) -> None:
    follow_player(lock, player)


BASES = Watch(
    stays=BaseStay,
    fences=_fences,
    # The dead may wait with the phone in a pocket.
    leaves_after=None,
    takes_trails=True,
    is_on=lambda game, now: not game.over_since(now),
    entered=_entered,
    left=lambda lock, player, key: follow_player(lock, player),
)


def follow_undo(lock: Lock, undone: Undone) -> None:
    """Any system's rows may be places of return."""
    if Life.objects.filter(DEAD, game=lock.game).exists():
        bases_changed(lock)
