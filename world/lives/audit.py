"""What must hold of deaths and returns."""

from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from world.engine.history import NothingTwice, count_of
from world.lives.actions.returning import bases_of
from world.lives.models import Life, PastDeath
from world.models import Game

RETURNS = ("life.returned", "life.revived")

nothing_twice = NothingTwice(
    {"life.died": RETURNS, "life.looted": ("life.died",), **dict.fromkeys(RETURNS, ("life.died",))},
    # A looter with no signal may loot an earlier death after the next has begun.
    repeats=lambda earlier, later: earlier.data.get("code") == later.data.get("code"),
)


def lives_add_up(game: Game) -> Iterator[str]:
    deaths, bases = count_of("life.died")(game), bases_of(game.pk)
    for life in Life.objects.filter(game=game).select_related("player"):
        if life.deaths != (told := deaths.get(life.player_id, 0)):
            yield f"{life} has died {life.deaths} times, but the history says {told}."
        if life.alive and (life.loot_code or life.timer_at or (life.due_at and not life.backlog)):
            yield f"{life} is alive, but has a loot code or waits to return."
        if life.backlog and not life.due_at:
            yield f"{life} has something in their backlog, but nothing will see to it."
        needs_timer = life.base_key or not any(base.is_for(life.player.team_id) for base in bases)
        if not life.alive and needs_timer and life.lives_left(game.lives) != 0 and not life.due_at:
            yield f"{life} is dead and has a life left, but nothing will bring them back."


def deaths_follow_each_other(game: Game) -> Iterator[str]:
    """Trails date deaths and returns in the past, which must never make two at once."""
    returned_at: dict[UUID, datetime] = {}
    for past in (
        PastDeath.objects.filter(player__game=game).select_related("player").order_by("pk").iterator()
    ):
        if past.until < past.since or past.since < returned_at.get(past.player_id, past.since):
            yield f"{past.player} was dead from {past}, which overlaps another death or runs backwards."
        returned_at[past.player_id] = past.until
    for life in Life.objects.filter(game=game).exclude(dosed_spans=[]).select_related("player"):
        if any(earlier[1] >= later[0] for earlier, later in pairwise(life.dosed_spans)):
            yield f"{life} has been dosed twice for one moment."
