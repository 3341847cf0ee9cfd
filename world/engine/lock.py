"""The one way to change a game.

    with locked(game_id, by="gm") as lock:
        ...check the rules, write the change...
        lock.emit("artifact.deleted", artifact)

The game's row lock gives one winner. It also makes event numbers gapless and in commit order,
which a database sequence does not: a reader asking for `id > cursor` would skip a slow commit.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from random import Random, SystemRandom
from typing import Any, TypeVar

from django.db import models, transaction
from django.utils import timezone

from world.db import bulk, journal
from world.db.compiled import compiled, only
from world.db.transactions import in_line, write_transaction
from world.engine import nudges
from world.engine.refusals import Refusal
from world.models import Event, Game, Player
from world.models.events import Recipients

Loaded = TypeVar("Loaded")

# Players see what is rolled, so they must not be able to work out what comes next.
dice: Random = SystemRandom()
# Last steps that keep asking for each other would hold the lock for ever.
MOST_RUNS_OF_A_STEP = 100


@dataclass
class Lock:
    game: Game
    now: datetime
    by: str
    events: list[Event] = field(default_factory=list)
    _last_steps: dict[tuple[Callable[..., None], Any], None] = field(default_factory=dict)
    _remembered: dict[Callable[..., Any], Any] = field(default_factory=dict)
    _if_refused: list[Callable[[], object]] = field(default_factory=list)
    _once_released: list[Callable[[], object]] = field(default_factory=list)
    _between_actions: bool = False
    _silent: bool = False
    # During a player's turn that was sent late: when their phone says that it happened.
    happened_at: datetime | None = None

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
        """Run `step(lock, argument)` once, however often it is asked for, as the transaction's last part.

        A step may ask for others, also for one that has already run.
        """
        self._last_steps[step, argument] = None

    def if_refused(self, step: Callable[[], object]) -> None:
        """Name what outlives a refusal: `step` runs after the turn is undone, so it must read rows afresh."""
        self._if_refused.append(step)

    def forget(self) -> None:
        self._remembered.clear()

    def emit(
        self,
        kind: str,
        subject: models.Model | None = None,
        /,
        *,
        player: Player | None = None,
        recipients: Recipients | None = None,
        **data: Any,
    ) -> None:
        """Record a change. Its recipients are, unless named, its player or else everyone.

        They are shown the `notice` among the data, and an `entry` there is a gain or a loss of a bag.
        """
        if _held.get() is not self:
            raise RuntimeError("An event can be emitted only while its game's lock is held.")
        if self._silent:
            return
        if player and self.happened_at:
            data["happened_at"] = self.happened_at
        self.events.append(
            Event(
                game_id=self.game.pk,
                at=self.now,
                kind=kind,
                subject_id="" if subject is None else str(subject.pk),
                label="" if subject is None else str(subject)[:200],
                player_id=player.pk if player else None,
                actor=self.by,
                data=data | {"recipients": recipients.as_json()} if recipients else data,
            )
        )

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """Drops the block's events, for an import that emits one for all."""
        was_silent, self._silent = self._silent, True
        try:
            yield
        finally:
            self._silent = was_silent

    @contextmanager
    def savepoint(self, *, by: str | None = None) -> Iterator[None]:
        """If the block raises, its writes and its events are undone, and the lock goes on."""
        events, steps, released = len(self.events), len(self._last_steps), len(self._once_released)
        outliving, game, outer_actor = len(self._if_refused), vars(self.game).copy(), self.by
        self.by = outer_actor if by is None else by
        try:
            with transaction.atomic():
                yield
        except BaseException as error:
            del self.events[events:], self._once_released[released:]
            while len(self._last_steps) > steps:
                self._last_steps.popitem()
            if not isinstance(error, Refusal):
                del self._if_refused[outliving:]
            vars(self.game).update(game)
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
        is_whole_action, outer._between_actions = outer._between_actions, False
        try:
            with outer.savepoint(by=by or None):
                yield outer
                if is_whole_action:
                    _run_last_steps(outer)
        finally:
            outer._between_actions = is_whole_action
        return

    with ExitStack() as held_until:
        game = _take(game_id, held_until)
        # The clock is read after the wait, so that times follow the order of commits.
        lock = Lock(game, timezone.now(), by)
        token = _held.set(lock)
        try:
            yield lock
            lock._between_actions = False
            _run_last_steps(lock)
            _finish(lock)
        finally:
            _held.reset(token)
    for step in lock._once_released:
        step()


@contextmanager
def refusable(game_id: int, *, by: str = "") -> Iterator[Lock]:
    """As `locked`, but after a `Refusal` has undone the block, the `if_refused` steps run and commit."""
    refusal = None
    with locked(game_id, by=by) as lock:
        earlier = len(lock._if_refused)
        try:
            with lock.savepoint():
                yield lock
        except Refusal as raised:
            refusal, steps = raised, lock._if_refused[earlier:]
            for step in steps:
                step()
            # They stay listed, once, for a turn around this one that is undone as well.
            lock._if_refused[earlier:] = steps
    if refusal:
        raise refusal


@contextmanager
def around_actions(game_id: int) -> Iterator[Lock]:
    """As `locked`, but each action inside ends with its last steps, as it would by itself."""
    with locked(game_id) as lock:
        lock._between_actions = True
        yield lock


@contextmanager
def locked_in_parts(
    game_id: int, *, by: str = "", last_steps_wait: bool = False
) -> Iterator[tuple[Lock, Callable[[Callable[[], None]], None] | None]]:
    """For `world.engine.batches`. Gives the lock and `commit(meanwhile)`, which frees it and takes it again.

    Inside another lock it joins that one, and cannot commit.
    """
    if _held.get():
        with locked(game_id, by=by) as outer:
            yield outer, None
        return

    with ExitStack() as part:

        def hold() -> None:
            part.callback(_held.reset, _held.set(lock))

        def commit(meanwhile: Callable[[], None]) -> None:
            if not last_steps_wait:
                _run_last_steps(lock)
            _finish(lock, is_last=False)
            lock.events.clear()
            part.close()
            meanwhile()
            vars(lock.game).update(vars(_take(game_id, part)))
            lock.now = timezone.now()
            lock.forget()
            hold()

        lock = Lock(_take(game_id, part), timezone.now(), by)
        hold()
        yield lock, commit
        _run_last_steps(lock)
        _finish(lock)
    for step in lock._once_released:
        step()


def held() -> Lock | None:
    return _held.get()


def once_released(step: Callable[[], object]) -> None:
    """For long work that follows an action. It waits for the commit if a caller still holds the lock."""
    if lock := _held.get():
        lock._once_released.append(step)
    else:
        step()


def _run_last_steps(lock: Lock) -> None:
    runs: Counter[Any] = Counter()
    while lock._last_steps:
        step, argument = first = next(iter(lock._last_steps))
        runs[first] += 1
        if runs[first] > MOST_RUNS_OF_A_STEP:
            raise RuntimeError(f"{step!r} is in a circle of steps that ask for each other.")
        step(lock, argument)
        del lock._last_steps[first]


def _take(game_id: int, held_until: ExitStack) -> Game:
    with in_line(game_id):
        held_until.enter_context(write_transaction())
        return _lock_row(game_id)


def _lock_row(game_id: int) -> Game:
    return only(Game, _for_update(game_id))


@compiled
def _for_update(game_id: int) -> models.QuerySet[Game]:
    # SQLite ignores FOR UPDATE: there, BEGIN IMMEDIATE has already made this the only writer.
    return Game.objects.select_for_update(no_key=True).filter(pk=game_id).order_by()


def _finish(lock: Lock, *, is_last: bool = True) -> None:
    if (listener := journal.listener.get()) is None:
        _write_events(lock)
        return
    listener.committing(lock, is_last=is_last)
    # Or the game's row would be noted now, and what others do to it between two batches taken for ours.
    with journal.told_to(None):
        _write_events(lock)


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
