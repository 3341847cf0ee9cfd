"""What must hold of wounds, deaths and returns."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from uuid import UUID

from django.db.models import F, Window
from django.db.models.functions import Lag

from world.engine.history import NothingTwice, count_of
from world.lives.actions.returning import bases_of, open_to
from world.lives.models import WOUNDED, Life, PastDeath, Wound
from world.models import Game

RETURNS = ("life.returned", "life.revived")

nothing_twice = NothingTwice(
    {
        "life.died": (*RETURNS, "life.death_undone"),
        "life.wounded": ("life.treated", "life.died"),
        "life.treated": ("life.wounded",),
        "life.looted": ("life.died",),
        **dict.fromkeys(RETURNS, ("life.died",)),
    },
    # A looter with no signal may loot an earlier death after the next has begun.
    repeats=lambda earlier, later: earlier.data.get("code") == later.data.get("code"),
)


def deaths_in(game: Game) -> dict[UUID, int]:
    """By the history, less those that a treatment has undone."""
    undone = count_of("life.death_undone")(game)
    return {
        player_id: count - undone.get(player_id, 0)
        for player_id, count in count_of("life.died")(game).items()
    }


def lives_add_up(game: Game) -> Iterator[str]:
    deaths, bases = deaths_in(game), bases_of(game.pk)
    for life in Life.objects.filter(game=game).select_related("player"):
        if life.deaths != (told := deaths.get(life.player_id, 0)):
            yield f"{life} has died {life.deaths} times, but the history says {told}."
        is_waiting = not life.wounded_at and (life.timer_at or (life.due_at and not life.backlog))
        if life.alive and (life.loot_code or is_waiting):
            yield f"{life} is alive, but has a loot code or waits to return."
        if life.backlog and not life.due_at:
            yield f"{life} has something in their backlog, but nothing will see to it."
        needs_timer = life.base_key or not open_to(life, life.player.team_id, bases)
        if not life.alive and needs_timer and life.lives_left(game.lives) != 0 and not life.due_at:
            yield f"{life} is dead and has a life left, but nothing will bring them back."


def wounds_add_up(game: Game) -> Iterator[str]:
    wounds = Wound.objects.filter(player__game=game)
    still_open = dict(wounds.filter(until=None).values_list("player_id", "code"))
    for life in Life.objects.filter(WOUNDED, game=game).select_related("player"):
        if still_open.pop(life.player_id, None) != life.wound_code or not life.alive or not life.due_at:
            yield f"{life} is wounded, but is dead, will never bleed out, or has no such wound on record."
    for player in game.players.filter(pk__in=still_open):
        yield f"{player} has an open wound on record, but is not wounded."
    treated = wounds.filter(end__in=(Wound.End.TREATED, Wound.End.REVIVED))
    counts, told = Counter(treated.values_list("player_id", flat=True)), count_of("life.treated")(game)
    for player_id, name in game.players.values_list("pk", "name") if counts or told else ():
        if counts[player_id] != (count := told.get(player_id, 0)):
            yield f"{name} was treated {counts[player_id]} times, but the history says {count}."


def deaths_follow_each_other(game: Game) -> Iterator[str]:
    """Trails date deaths and returns in the past, which must never make two at once."""
    returned_at: dict[UUID, datetime] = {}
    shown_twice = cache(partial(_times_shown_twice, game))
    for past in (
        PastDeath.objects.filter(player__game=game).select_related("player").order_by("pk").iterator()
    ):
        times = returned_at.get(past.player_id, past.since), past.since, past.until
        tangled = (first for first, then in pairwise(times) if first > then)
        if not all(any(since <= one <= until for since, until in shown_twice()) for one in tangled):
            yield f"{past.player} was dead from {past}, which overlaps another death or runs backwards."
        returned_at[past.player_id] = past.until
    for life in Life.objects.filter(game=game).exclude(dosed_spans=[]).select_related("player"):
        if any(earlier[1] >= later[0] for earlier, later in pairwise(life.dosed_spans)):
            yield f"{life} has been dosed twice for one moment."


def _times_shown_twice(game: Game) -> list[tuple[datetime, datetime]]:
    """By a clock that was put back. The history has the server's own times."""
    events = game.events.annotate(before=Window(Lag("at"), order_by="number"))
    return list(events.filter(before__gt=F("at")).values_list("at", "before"))
