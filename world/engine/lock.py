"""The one way to change a game.

    with locked(game_id, by="gm") as lock:
        ...check the rules, write the change...
        lock.emit("artifact.deleted", artifact)

The game's row lock gives one winner. It also makes event numbers gapless and in commit order,
which a database sequence does not: a reader asking for `id > cursor` would skip a slow commit.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from random import Random, SystemRandom
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils import timezone

from world.db import bulk
from world.db.compiled import compiled, only
from world.db.transactions import write_transaction
from world.engine import nudges
from world.models import Event, Game, Player

Loaded = TypeVar("Loaded")

# Players see what is rolled, so they must not be able to work out what comes next.
dice: Random = SystemRandom()


@dataclass
class Lock:
    game: Game
    now: datetime
    by: str
    events: list[Event] = field(default_factory=list)
    _last_steps: dict[tuple[Callable[..., None], Any], None] = field(default_factory=dict)
    _remembered: dict[Callable[..., Any], Any] = field(default_factory=dict)

    @property
    def timer_now(self) -> datetime:
        return self.game.timer_clock(self.now)

    @property
    def rng(self) -> Random:
        return dice

    def recall(self, load: Callable[[int], Loaded]) -> Loaded:
        """`load(game_id)`, read once while the lock is held. Whoever changes what it reads must `forget`."""
        if load not in self._remembered:
            self._remembered[load] = load(self.game.pk)
        return self._remembered[load]

    def before_commit(self, step: Callable[["Lock", Any], None], argument: Any) -> None:
        """Run `step(lock, argument)` once, however often it is asked for, as the transaction's last part."""
        self._last_steps[step, argument] = None

    def forget(self) -> None:
        self._remembered.clear()

    def emit(
        self, kind: str, subject: models.Model | None = None, /, *, player: Player | None = None, **data: Any
    ) -> None:
        """Record a change. A `notice` among the data is also shown on the PDAs that it concerns."""
        if _held.get() is not self:
            raise RuntimeError("An event can be emitted only while its game's lock is held.")
        self.events.append(
            Event(
                game_id=self.game.pk,
                at=self.now,
                kind=kind,
                subject_id="" if subject is None else str(subject.pk),
                label="" if subject is None else str(subject)[:200],
                player_id=player.pk if player else None,
                actor=self.by,
                data=data,
            )
        )

    @contextmanager
    def savepoint(self, *, by: str | None = None) -> Iterator[None]:
        """If the block raises, its writes and its events are undone, and the lock goes on."""
        kept, outer_actor = len(self.events), self.by
        self.by = outer_actor if by is None else by
        try:
            with transaction.atomic():
                yield
        except BaseException:
            del self.events[kept:]
            self.forget()
            raise
        finally:
            self.by = outer_actor


_held: ContextVar[Lock | None] = ContextVar("held_lock", default=None)


@contextmanager
def locked(game_id: int, *, by: str = "") -> Iterator[Lock]:
    """A transaction that holds the game's lock. Inside another, it joins that one."""
    if outer := _held.get():
        if outer.game.pk != game_id:
            raise RuntimeError("One transaction changes one game; a second lock could deadlock.")
        with outer.savepoint(by=by or None):
            yield outer
        return

    with write_transaction():
        game = _lock_row(game_id)
        # The clock is read after the wait, so that times follow the order of commits.
        lock = Lock(game, timezone.now(), by)
        token = _held.set(lock)
        try:
            yield lock
            for step, argument in list(lock._last_steps):
                step(lock, argument)
            _write_events(lock)
        finally:
            _held.reset(token)


def _lock_row(game_id: int) -> Game:
    return only(Game, _for_update(game_id))


@compiled
def _for_update(game_id: int) -> models.QuerySet[Game]:
    # SQLite ignores FOR UPDATE: there, BEGIN IMMEDIATE has already made this the only writer.
    return Game.objects.select_for_update(no_key=True).filter(pk=game_id).order_by()


def _write_events(lock: Lock) -> None:
    if not lock.events:
        return
    game = lock.game
    for event in lock.events:
        game.last_event_number += 1
        event.number = game.last_event_number
    bulk.insert_all(lock.events)
    bulk.save_all([game], [Game._meta.get_field("last_event_number")])
    transaction.on_commit(partial(nudges.nudge, game.pk))
