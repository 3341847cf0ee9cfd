"""Death, also by bleeding out, and the bars that it and a wound put in a player's way."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from world.access import tokens
from world.actions.editing import current
from world.actions.playing import require_not_over, turn_of
from world.db.compiled import compiled
from world.engine.batches import long_work
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.engine.timers import only_if_due
from world.lives.actions import backlog, returning
from world.lives.actions.clocks import time_of_day, timer_then
from world.lives.models import Life, PastDeath, Wound
from world.lives.signals import player_died, player_treated
from world.models import Game, Player
from world.models.events import Recipients
from world.models.games import is_past_its_end

DEAD, WOUNDED = "DEAD", "WOUNDED"
LOOT_CODE_LENGTH = 8


def life_of(lock: Lock, player: Player) -> Life:
    """Brought up to the lock's time. It is unsaved for a player who has no row yet."""
    life = next(iter(_lives(player.pk)), None) or Life(game=lock.game)
    life.player = player
    if life.backlog:
        # Unlike a timer, also once the game is over.
        lock.if_refused(partial(life_of, lock, player))
        # It is no part of a turn that was sent late.
        happened_at, lock.happened_at = lock.happened_at, None
        try:
            with lock.savepoint(by=""):
                settle(lock, life)
        finally:
            lock.happened_at = happened_at
    # The sweep may have put off a wait that a trail holds.
    life.wait_until(life.timer_at)
    _settle_if_due(lock, life)
    return life


def life_now(lock: Lock, player: Player) -> Life:
    """Ends the judging of a past moment: a wait that began then may be over by now."""
    lock.happened_at = None
    return life_of(lock, player)


def catch_up(lock: Lock, player: Player) -> None:
    life_of(lock, player)


def loot_code_of(game: Game, token_salt: str, death: int) -> str:
    """It can be told beforehand, so that a PDA with no signal can show it."""
    return tokens.derive_code(f"loot {token_salt} {game.reset_after_event} {death}", LOOT_CODE_LENGTH)


def settle(lock: Lock, life: Life) -> None:
    """Does what is in their backlog, and lets them bleed out or brings them back if it is time."""
    bleed_out_if_due(lock, life)
    if not life.backlog:
        if life.wounded_at:
            life.wait_until(life.timer_at)
            returning.save(life)
        else:
            returning.settle(lock, life)
        return
    # Someone whose return was due at a strike returns before they are struck.
    if not life.alive:
        returning.plan_again(lock, life)
    noted, died_at, dead_since = life.backlog, life.struck_at, life.struck_by_timer
    life.backlog, life.struck_at, life.struck_by_timer = "", None, None
    if noted == Life.Backlog.DEATH and life.alive:
        assert died_at and dead_since
        _write_death(lock, life, Life.Cause.EMISSION, died_at, dead_since)
        return
    if noted == Life.Backlog.LISTING:
        lock.emit("life.spared" if life.spared_at else "life.unlisted", life, player=life.player)
    life.wait_until(life.timer_at)
    returning.save(life)


_settle_if_due = only_if_due(settle)


def bleed_out_if_due(lock: Lock, life: Life) -> None:
    """Up to the moment that is being judged."""
    dies_at, outer = life.timer_at, lock.happened_at
    if not (life.wounded_at and dies_at and dies_at <= timer_then(lock)):
        return
    at = time_of_day(lock, dies_at, not_before=life.wounded_at)
    lock.happened_at = at if at < lock.now else None
    try:
        _write_death(lock, life, Life.Cause.BLEEDING, at, dies_at)
    finally:
        lock.happened_at = outer


def end_wound(life: Life, end: str, at: datetime) -> None:
    """The caller saves the life, and tells the team."""
    assert life.wounded_at
    Wound.objects.filter(player=life.player, until=None).update(end=end, until=max(at, life.wounded_at))
    life.wounded_at, life.wound_code = None, ""
    life.wait_until(None)


def finish_short_backlog(lock: Lock) -> None:
    lives = backlog.first_in_line(lock.game.pk, backlog.AT_ONCE + 1)
    for life in lives if len(lives) <= backlog.AT_ONCE else ():
        settle(lock, life)


def finish_ended_games() -> None:
    """The sweep leaves these alone, but an emission may have been their last moment."""
    now = timezone.now()
    is_over = Q(game__ended_at__isnull=False) | is_past_its_end(now, "game__")
    left = Life.objects.filter(is_over, due_at__lte=now).exclude(backlog="").order_by()
    for game_id in left.values_list("game_id", flat=True).distinct():
        with suppress(Game.DoesNotExist), long_work(game_id) as work:
            while lives := backlog.first_in_line(game_id, backlog.AT_ONCE):
                for life in lives:
                    settle(work.lock, life)
                work.give_way()


def die(lock: Lock, player: Player, *, cause: str) -> None:
    """The dead do not die again. It reads their `Life` afresh, so save yours first."""
    life = life_of(lock, player)
    if life.alive:
        _write_death(lock, life, cause, lock.happened_at or lock.now, timer_then(lock))
    else:
        _confirm_bleed_out(lock, life, cause)


def _confirm_bleed_out(lock: Lock, life: Life, cause: str) -> None:
    """They die anyway, so no treatment that is still to arrive undoes the death. It may have come sooner."""
    moment = lock.happened_at or lock.now
    assumed = Wound.objects.filter(player=life.player, end=Wound.End.BLED_OUT)
    if not life.wounds:
        return
    assumed.filter(since__lte=moment, until__gt=moment).exclude(until=life.died_at).update(end=Wound.End.DIED)
    wound = assumed.filter(since__lte=moment, until=life.died_at).first() if life.died_at else None
    if wound and life.died_at:
        wound.end, wound.until = Wound.End.DIED, min(moment, life.died_at)
        wound.save()
        if moment < life.died_at:
            life.died_at, life.dead_since, life.cause = moment, timer_then(lock), cause
            returning.plan_again(lock, life)


def _write_death(lock: Lock, life: Life, cause: str, at: datetime, by_timer: datetime) -> None:
    told = Recipients.with_team(life.player) if life.wounded_at else None
    if life.wounded_at:
        end_wound(life, Wound.End.BLED_OUT if cause == Life.Cause.BLEEDING else Wound.End.DIED, at)
    life.died_at, life.dead_since, life.cause = at, by_timer, cause
    life.deaths += 1
    life.spared_at, life.spared_reason, life.spared_answer = None, "", None
    life.loot_code = loot_code_of(lock.game, life.player.token_salt, life.loot_number)
    life.wait_until(returning.plan(lock, life))
    returning.save(life)
    lock.emit("life.died", life, player=life.player, recipients=told, cause=cause)
    player_died.send(lock, life.player)
    if life.timer_at and life.timer_at <= lock.timer_now:
        returning.settle(lock, life)


def report_hit(*, player: Player, age: timedelta | None = None) -> Life:
    with turn_of(player, despite=[DEAD, Code.NOT_BRIEFED], age=age) as (lock, player):
        die_then(lock, player, cause=Life.Cause.HIT)
        return life_now(lock, player)


def die_then(lock: Lock, player: Player, *, cause: str) -> None:
    """A cause from before their last return belongs to a life that has already ended."""
    life = life_of(lock, player)
    if has_returned_since(lock, player, lock.happened_at or lock.now):
        _confirm_bleed_out(lock, life, cause)
    else:
        die(lock, player, cause=cause)


def tally_at(lock: Lock, player: Player, moment: datetime) -> Life | PastDeath | None:
    """Of the life that they lived then, unless it has surely ended: a treatment may undo a bleed-out."""
    life = life_of(lock, player)
    if not (life.wounds and life.deaths):
        return life if life.alive else None
    past = PastDeath.objects.filter(player=player, until__gt=moment).order_by("since").first()
    died_at = past.since if past else life.died_at
    assumed = Wound.objects.filter(player=player, end=Wound.End.BLED_OUT, until=died_at)
    return (past or life) if died_at is None or (moment <= died_at and assumed.exists()) else None


def has_returned_since(lock: Lock, player: Player, moment: datetime) -> bool:
    """A return that seems still to come is from before the clock was put back."""
    return PastDeath.objects.filter(player=player, until__gt=moment, until__lte=lock.now).exists()


def kill(*, player: Player, by: str = "") -> Life:
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        require_not_over(lock)
        die(lock, player, cause=Life.Cause.MARSHAL)
        return life_of(lock, player)


def revive(*, player: Player, by: str = "") -> Life:
    """Also someone with no life left, who gets one more. The wounded are treated."""
    with locked(player.game_id, by=by) as lock:
        life = life_of(lock, current(lock, player))
        if not life.alive:
            returning.bring_back(lock, life, "life.revived", lock.now)
        elif life.wounded_at:
            end_wound(life, Wound.End.REVIVED, lock.now)
            returning.save(life)
            lock.emit("life.treated", life, player=life.player, recipients=Recipients.with_team(life.player))
            player_treated.send(lock, life.player)
        return life


def is_alive(lock: Lock, player: Player) -> bool:
    return life_of(lock, player).alive


def require_alive(lock: Lock, player: Player, despite: Collection[str]) -> None:
    """What was sent late is judged by the moment at which it was done. What the dead may, the wounded may."""
    if DEAD in despite:
        return
    life, moment = life_of(lock, player), lock.happened_at or lock.now
    # What seems still to come is from before the clock was put back.
    if life.died_at and not moment < life.died_at <= lock.now:
        raise Refusal(DEAD, _("You are dead."))
    if life.deaths and moment < lock.now and _was_dead(player, moment):
        raise Refusal(DEAD, _("You were dead then."))
    if life.wounded_at and not moment < life.wounded_at <= lock.now:
        raise Refusal(WOUNDED, _("You are wounded."))
    if life.wounds and moment < lock.now and _was_wounded(player, moment):
        raise Refusal(WOUNDED, _("You were wounded then."))


def _was_wounded(player: Player, moment: datetime) -> bool:
    return Wound.objects.filter(player=player, since__lte=moment, until__gt=moment).exists()


def _was_dead(player: Player, moment: datetime) -> bool:
    return PastDeath.objects.filter(player=player, since__lte=moment, until__gt=moment).exists()


@compiled
def _lives(player_id: UUID) -> QuerySet[Life]:
    return Life.objects.filter(player_id=player_id)
