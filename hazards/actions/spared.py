"""The players for whom a deadly emission found no sure position."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F

from hazards.actions.deadly_emissions import NOT_SPARED, death_now
from world.actions.playing import GATE, require_not_over, turn_of
from world.engine.lock import locked
from world.lives.actions import backlog
from world.lives.actions.dying import finish_short_backlog, life_of
from world.lives.models import Life
from world.models import Game, Player


def answer(*, player: Player, sheltered: bool, at: datetime | None = None) -> None:
    """It decides nothing, and is for the GM to read. With `at`, it is only about the strike of that time."""
    with turn_of(player, despite=GATE) as (lock, player):
        life = life_of(lock, player)
        if life.spared_at and (at is None or abs(life.spared_at - at) < timedelta(seconds=1)):
            life.spared_answer = sheltered
            life.save()
            lock.emit("life.answered", life, player=player, sheltered=sheltered)


def decide_spared(
    *, game: Game, player_ids: Collection[UUID] | None = None, dead: bool = False, by: str = ""
) -> int:
    """Those of these players, or of all, who are still on the list. Says how many."""
    with locked(game.pk, by=by) as lock:
        if dead:
            require_not_over(lock)
        listed = Life.objects.filter(game=game).exclude(spared_at=None)
        listed = listed if player_ids is None else listed.filter(player__in=player_ids)
        count = listed.update(ruled_until=F("spared_at"))
        what, values = (Life.Backlog.DEATH, death_now(lock)) if dead else (Life.Backlog.LISTING, NOT_SPARED)
        backlog.note(lock, listed, what, **values)
        if count:
            lock.emit("spared.decided", count=count, dead=dead)
        finish_short_backlog(lock)
    return count
