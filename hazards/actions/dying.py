"""Death, and the bar that it puts in a player's way."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from hazards.actions import returning
from hazards.models import Life, PastDeath
from world.access import tokens
from world.actions.editing import current
from world.actions.playing import require_not_over, turn_of
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.refusals import Refusal
from world.engine.systems import declared
from world.models import Player

DEAD = "DEAD"
LOOT_CODE_LENGTH = 8


def life_of(lock: Lock, player: Player) -> Life:
    """Brought up to the lock's time. It is unsaved for a player who has no row yet."""
    life = next(iter(_lives(player.pk)), None) or Life(game=lock.game)
    life.player = player
    returning.settle_if_due(lock, life)
    return life


def die(lock: Lock, player: Player, *, cause: str) -> None:
    """The dead do not die again. It reads their `Life` afresh, so save yours first."""
    life = life_of(lock, player)
    if not life.alive:
        return
    life.died_at, life.dead_since, life.cause = lock.happened_at or lock.now, lock.timer_now, cause
    life.deaths += 1
    life.spared_at = None
    life.loot_code = tokens.new_code(LOOT_CODE_LENGTH)
    life.save()
    lock.emit("life.died", life, player=player, cause=cause)
    for system in declared():
        system.put_out(lock, player)
    returning.settle(lock, life)


def report_hit(*, player: Player, age: timedelta | None = None) -> Life:
    """A hit from before their last return belongs to a life that has already ended."""
    with turn_of(player, despite=[DEAD], age=age) as (lock, player):
        life_of(lock, player)
        if not PastDeath.objects.filter(player=player, until__gt=lock.happened_at or lock.now).exists():
            die(lock, player, cause=Life.Cause.HIT)
        return life_of(lock, player)


def kill(*, player: Player, by: str = "") -> Life:
    with locked(player.game_id, by=by) as lock:
        player = current(lock, player)
        require_not_over(lock)
        die(lock, player, cause=Life.Cause.MARSHAL)
        return life_of(lock, player)


def revive(*, player: Player, by: str = "") -> Life:
    """Also someone with no life left, who gets one more. The living stay as they are."""
    with locked(player.game_id, by=by) as lock:
        life = life_of(lock, current(lock, player))
        if not life.alive:
            returning.bring_back(lock, life, "life.revived")
        return life


def require_alive(lock: Lock, player: Player) -> None:
    """What was sent late is judged by the moment at which it was done."""
    life, moment = life_of(lock, player), lock.happened_at or lock.now
    if life.died_at and moment >= life.died_at:
        raise Refusal(DEAD, _("You are dead."))
    if life.deaths and moment < lock.now and _was_dead(player, moment):
        raise Refusal(DEAD, _("You were dead then."))


def _was_dead(player: Player, moment: datetime) -> bool:
    return PastDeath.objects.filter(player=player, since__lte=moment, until__gt=moment).exists()


@compiled
def _lives(player_id: UUID) -> QuerySet[Life]:
    return Life.objects.filter(player_id=player_id)
