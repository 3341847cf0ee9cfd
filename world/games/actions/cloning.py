from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from world.db.transactions import write_transaction
from world.engine.batches import long_work
from world.engine.cloning import Cloning, copy_of_file
from world.engine.dates import Move, times_of
from world.engine.systems import declared
from world.games.actions import hidden_games
from world.games.actions.games import create_game
from world.models import Area, Game, Item, Schedule, ScheduleRange
from world.models.purposes import set_up_models

NOT_COPIED = {"id", "name", "slug", "starts_at", "ends_at", "map_picture"}


def clone_game(
    *,
    source: Game,
    name: str,
    slug: str,
    starts_at: datetime | None,
    by: str = "",
    choices: Collection[str] = (),
) -> Game:
    """The set-up, as new: no players, tokens, history or running timers. Times move to the new start."""
    starts_at = starts_at and starts_at.astimezone(UTC)
    move = _move(source, starts_at)
    columns = [column.name for column in Game._meta.concrete_fields if column.editable]
    with write_transaction():
        game = create_game(
            name=name,
            slug=slug,
            starts_at=starts_at,
            ends_at=move.times(times_of(source)).get("ends_at"),
            by=by,
            **{column: getattr(source, column) for column in columns if column not in NOT_COPIED},
        )
        hiding = hidden_games.hide(game)
    # Last steps wait, so that a pool draws from all its members.
    copying = long_work(game.pk, by=by, holding=[hiding], last_steps_wait=True)
    with hidden_games.discarding(game.pk, only_on_failure=True), copying as work:
        lock = work.lock
        lock.game.map_picture = copy_of_file(source.map_picture)
        lock.game.save()
        lock.game.masters.set(source.masters.all())
        copy_set_up(Cloning(lock, source, move.shift, choices=frozenset(choices), work=work))
        lock.emit("game.cloned", source)
        hiding.delete()
    return lock.game


def _move(source: Game, starts_at: datetime | None) -> Move:
    """With no start, the clone begins now. If the source has none either, plans that lie ahead stay."""
    now = timezone.now()
    move = Move.of(source, starts_at or now)
    if starts_at or source.starts_at:
        return move
    is_ahead = move.shift <= timedelta()
    return Move(timedelta(), source.zone, source.zone) if is_ahead else move


def copy_set_up(cloning: Cloning) -> None:
    # Systems' rules read the ground and the schedules as their rows are copied.
    for model in (Item, Area, Schedule, ScheduleRange):
        cloning.copy_all(model)
    for system in declared():
        if system.model in set_up_models():
            cloning.copy_all(system.model)
        else:
            system.clone(cloning)
    for table in set_up_models():
        cloning.copy_all(table)
