"""What must hold of deaths and returns."""

from collections.abc import Iterator

from world.engine.history import NothingTwice, count_of
from world.lives.actions.returning import bases_of
from world.lives.models import Life
from world.models import Game

RETURNS = ("life.returned", "life.revived")

nothing_twice = NothingTwice(
    {"life.died": RETURNS, "life.looted": ("life.died",), **dict.fromkeys(RETURNS, ("life.died",))}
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
