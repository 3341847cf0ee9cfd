"""Undoes what players did. The set-up, the players with their cards and teams, and GMs' gifts stay.

The models' purposes say what goes, so a plug-in's play is undone too.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.clearing import dependents_first
from world.db import bulk
from world.engine.batches import Work, long_work
from world.engine.lock import Lock, locked
from world.engine.systems import System, no_hook, with_timers
from world.games.signals import play_reset, row_reset
from world.models import BagEntry, Find, Game, Item
from world.models.purposes import Play, SetUp, purpose_of, rows_in_game
from world.models.stays import Stay

PlayState = Game.PlayState


def reset_play(*, game: Game, by: str = "") -> Game:
    """Also ends practice mode. It does nothing if play has been reset since `game` was read."""
    with locked(game.pk, by=by) as lock:
        require_resettable(lock.game, lock.now)
        if lock.game.reset_at == game.reset_at:
            begin(lock, lock.now)
    return finish(game.pk, by=by)


def require_resettable(game: Game, now: datetime) -> None:
    if game.starts_at and game.starts_at <= now:
        raise ValidationError(_("The event has started, so its play cannot be reset. Move its start first."))


def begin(lock: Lock, at: datetime) -> None:
    """Stops play until `finish` is done. After a crash, the next tick finishes it."""
    game = lock.game
    game.play_state, game.reset_at, game.practice = PlayState.RESETTING, at, False
    game.save(update_fields=["play_state", "reset_at", "practice"])


def finish(game_id: int, by: str = "") -> Game:
    with long_work(game_id, by=by) as work:
        lock, begun = work.lock, (PlayState.RESETTING, work.lock.game.reset_at)
        steps = _steps(work)
        # Between batches another process may have finished it, and real play begun.
        while (lock.game.play_state, lock.game.reset_at) == begun:
            if next(steps, True):
                break
    return lock.game


def _steps(work: Work) -> Iterator[None]:
    """Yields before each write. Every step may be repeated."""
    lock = work.lock
    for model in filter(_goes, dependents_first()):
        for part in work.parts(rows_in_game(model, lock.game.pk), _("Resetting play")):
            yield
            part.delete()
    for system in with_timers():
        if isinstance(purpose_of(system.rows.model), SetUp):
            rows = system.rows.filter(game=lock.game)
            keys = list(rows.values_list("pk", flat=True))
            for row in work.rows(rows.prefetch_related(*system.related), keys, _("Resetting play")):
                yield
                with lock.silenced():
                    _restart(system, lock, row)
    yield
    _restart_players(lock)


def _goes(model: Any) -> bool:
    return purpose_of(model) == Play(outlives_reset=False) or issubclass(model, Stay)


def _restart(system: System, lock: Lock, row: Any) -> None:
    for restart in (receivers := row_reset.receivers_in(system)):
        restart(lock, row)
    if not receivers and system.clone is no_hook:
        as_new(row)
        system.settle(lock, row)


def as_new(row: Any) -> None:
    """Gives the columns of play their defaults. A column with no default, such as a code, stays."""
    purpose: Any = purpose_of(type(row))
    for column in row._meta.concrete_fields:
        is_play = not (column.editable or column.primary_key or column.name in purpose.also)
        # A default that is a function, such as a new key or the time, would not give what the row began with.
        has_default = column.has_default() and (
            isinstance(column.default, type) or not callable(column.default)
        )
        if is_play and (column.null or has_default or (column.blank and column.empty_strings_allowed)):
            setattr(row, column.attname, column.get_default())


def _restart_players(lock: Lock) -> None:
    game, gifts = lock.game, _gifts(lock.game)
    game.players.update(xp=0, attack_ready_at=None)
    play_reset.send(lock)
    game.play_state, game.reset_after_event = PlayState.NONE, game.last_event_number + len(lock.events)
    game.save(update_fields=["play_state", "reset_after_event"])
    lock.emit("game.reset")

    players, items = game.players.in_bulk(), Item.objects.filter(game=game).in_bulk()
    entries, finds, held = [], [], Counter[UUID]()
    for entry_id, (player_id, item_id) in gifts.items():
        if (player := players.get(player_id)) and (item := items.get(item_id)):
            held[player_id] += 1
            entries.append(
                BagEntry(entry_id, player=player, item=item, slot=held[player_id], acquired_at=lock.now)
            )
            finds.append(
                Find(entry_id, game=game, player=player, team_id=player.team_id, item=item, value=item.value)
            )
            lock.emit("bag.granted", item, player=player, entry=entry_id, to=player.name)
    bulk.insert_all(entries)
    bulk.insert_all(finds)


def _gifts(game: Game) -> dict[UUID, tuple[Any, UUID]]:
    """By entry, the player and the item: what GMs gave and did not take back, even if it was sold since."""
    gifts = {}
    moves = game.events_since_reset.filter(kind__in=["bag.granted", "bag.taken_away"])
    for event in moves.order_by("number"):
        if event.kind == "bag.granted":
            gifts[UUID(event.data["entry"])] = event.player_id, UUID(event.subject_id)
        else:
            gifts.pop(UUID(event.data["entry"]), None)
    return gifts
