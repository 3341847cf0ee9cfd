"""Keeps what a GM's deletion, bulk action or import writes, so that `world.changes` can undo it.

    with recording(game.pk, Change.Kind.DELETION) as recorded:
        ...any actions...

Each transaction stores its own part, so it is true after any crash. The models' purposes say what is kept.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from typing import Any

from django.db.models import CASCADE, F, Max, QuerySet

from world.db import journal
from world.engine import row_images
from world.engine.lock import Lock, held
from world.engine.row_images import Diff, Image, TableDiff, is_set_up, links, set_up_columns, target_of
from world.models import Change, ChangePart, Event, Game, Player
from world.models.changes import MOST_CHANGES, MOST_ROWS
from world.models.purposes import Play, Secret, purpose_of, rows_in_game

MOST_NAMED = 3


class Recording:
    def __init__(self, game_id: int, kind: str, action: str, names: Sequence[str]) -> None:
        # None while nothing worth undoing has been written.
        self.change: Change | None = None
        self._game_id, self._kind, self._action, self._names = game_id, kind, action, names
        self._lock: Lock | None = None
        # The rows as the transaction found them. None for one that it made.
        self._before: dict[Any, dict[Any, Image | None]] = defaultdict(dict)
        # Of tables that number their rows: the game's rows above it are new, since the lock is held.
        self._highest: dict[Any, int] = {}

    def inserting(self, model: Any, keys: Collection[Any]) -> None:
        if self._hears(table := model._meta.concrete_model):
            for key in keys:
                self._before[table].setdefault(table._meta.pk.to_python(key), None)

    def numbering(self, model: Any) -> None:
        if self._hears(table := model._meta.concrete_model) and table not in self._highest:
            self._highest[table] = table._base_manager.aggregate(key=Max("pk", default=0))["key"]

    def changing(self, rows: QuerySet[Any]) -> None:
        if self._hears(table := rows.model._meta.concrete_model):
            for key, image in row_images.images(rows.order_by()).items():
                self._before[table].setdefault(key, image)

    def committing(self, lock: Lock, *, is_last: bool) -> None:
        if lock is not self._lock:
            return
        for model, highest in self._highest.items():
            new = rows_in_game(model, self._game_id).filter(pk__gt=highest)
            self._before[model] |= dict.fromkeys(new.values_list("pk", flat=True))
        self._highest.clear()
        found = {model: _compare(model, rows) for model, rows in self._before.items()}
        self._before.clear()
        diff = _worth_keeping(found)
        # Long work may begin with what only leads up to it, such as clearing a long history.
        if diff and (self.change or not is_last or _counts(diff, self._kind)):
            with journal.told_to(None):
                self._keep(lock, diff)

    def _hears(self, model: Any) -> bool:
        lock = held()
        if lock is None or lock.game.pk != self._game_id or not _is_watched(model):
            return False
        if lock is not self._lock:
            # Whatever an earlier transaction left here was rolled back.
            self._lock = lock
            self._before.clear()
            self._highest.clear()
        return True

    def _keep(self, lock: Lock, diff: Diff) -> None:
        if self.change is None:
            _forget_the_oldest(lock.game)
            self.change = Change(
                game_id=self._game_id,
                kind=self._kind,
                at=lock.now,
                actor=lock.by or next((event.actor for event in lock.events if event.actor), ""),
                after_event=lock.game.last_event_number,
                action=self._action,
                subjects=[{"id": "", "name": name} for name in self._names[:MOST_NAMED]],
                count=len(self._names),
            )
        change = self.change
        if not self._names and (about := _main_events(lock.events, diff, self._kind)):
            change.event_kind, change.count = about[0].kind, change.count + len(about)
            named = [{"id": event.subject_id, "name": event.label} for event in about[:MOST_NAMED]]
            change.subjects = [*change.subjects, *named][:MOST_NAMED]
        change.rows_kept += sum(len(table.keys()) for table in diff.values())
        change.save()
        ChangePart.objects.create(change=change, rows=row_images.pack(diff), timer_shift=timedelta(0))


@contextmanager
def recording(game_id: int, kind: str, action: object = "", names: Sequence[str] = ()) -> Iterator[Recording]:
    """Without `action` and `names`, the events name the change. Inside another, it joins that one."""
    if isinstance(outer := journal.listener.get(), Recording):
        yield outer
        return
    recorded = Recording(game_id, kind, str(action), names)
    with journal.told_to(recorded):
        yield recorded
        if lock := held():
            recorded.committing(lock, is_last=True)


def move_timers(lock: Lock, shift: timedelta) -> None:
    ChangePart.objects.filter(change__game=lock.game).update(timer_shift=F("timer_shift") + shift)


@cache
def _is_watched(model: Any) -> bool:
    purpose = purpose_of(model)
    if isinstance(purpose, Play):
        return purpose.returns and any(target_of(link) is not Game for link in links(model).values())
    # Of what lets someone in, only a link to the set-up is kept, such as an invitation's team.
    return is_set_up(model) or (purpose == Secret() and bool(_loose_links(model)))


def _loose_links(model: Any) -> set[str]:
    return {name for name, link in links(model).items() if link.null and is_set_up(target_of(link))}


def _compare(model: Any, before: dict[Any, Image | None]) -> TableDiff:
    old = {key: image for key, image in before.items() if image is not None}
    table, after = TableDiff(), row_images.read(model, old)
    table.created = row_images.digests(model, before.keys() - old.keys())
    for key, image in old.items():
        if key not in after:
            table.deleted[key] = image
        elif changed := {name: value for name, value in after[key].items() if value != image[name]}:
            table.updated[key] = image, changed
    return table


def _worth_keeping(found: Diff) -> Diff:
    """The set-up, and of play what belongs to it. What was earned or sent along the way stays as it is."""
    if game := found.get(Game):
        game.updated = _only(game.updated, set_up_columns(Game))
    touched = {
        model: table.keys() for model, table in found.items() if is_set_up(model) and model is not Game
    }
    for model, table in found.items():
        if is_set_up(model):
            continue
        if isinstance(purpose_of(model), Secret) or model is Player:
            found[model] = TableDiff(updated=_only(table.updated, _loose_links(model)))
            continue
        owners = {
            name: touched.get(target_of(link), ())
            for name, link in links(model).items()
            if link.remote_field.on_delete is CASCADE
        }
        if not any(_takes_along(target_of(links(model)[name]), found) for name in owners):
            table.deleted = {}
        alive = row_images.read(model, [*table.created, *table.updated], list(owners))
        own = {key for key, row in alive.items() if any(row[name] in owners[name] for name in owners)}
        table.created = {key: text for key, text in table.created.items() if key in own}
        loosened = _only(table.updated, _loose_links(model))
        table.updated = loosened | {key: both for key, both in table.updated.items() if key in own}
    return {model: table for model, table in found.items() if table.keys()}


def _takes_along(owner: Any, found: Diff) -> bool:
    return (is_set_up(owner) and owner is not Game) or bool(owner in found and found[owner].deleted)


def _only(updated: dict[Any, tuple[Image, Image]], names: Collection[str]) -> dict[Any, tuple[Image, Image]]:
    return {
        key: ({name: before[name] for name in changed}, {name: after[name] for name in changed})
        for key, (before, after) in updated.items()
        if (changed := [name for name in after if name in names])
    }


def edited_keys(model: Any, table: TableDiff) -> set[Any]:
    """The rows whose set-up changed, and not only their state of play."""
    edited = (key for key, (_before, after) in table.updated.items() if set_up_columns(model) & after.keys())
    return {*table.created, *table.deleted, *edited} if is_set_up(model) else set()


def _counts(diff: Diff, kind: str) -> bool:
    if kind == Change.Kind.DELETION:
        return any(edited_keys(model, table) for model, table in diff.items())
    return any(is_set_up(model) or model is Player for model in diff)


def _main_events(events: Sequence[Event], diff: Diff, kind: str) -> list[Event]:
    """The last about each row that the change was aimed at, which is of the first row's kind."""
    keys = {key for model, table in diff.items() if is_set_up(model) for key in table.deleted}
    keys = keys or {key for model, table in diff.items() for key in edited_keys(model, table)}
    if kind != Change.Kind.DELETION and not keys:
        keys = set().union(*(table.keys() for table in diff.values()))
    texts = set(map(str, keys))
    about = [event for event in events if event.subject_id in texts] or [
        event for event in events if event.subject_id and kind != Change.Kind.DELETION
    ]
    return list({event.subject_id: event for event in about if event.subject == about[0].subject}.values())


def _forget_the_oldest(game: Game) -> None:
    rows = 0
    for place, (key, count) in enumerate(game.changes.values_list("pk", "rows_kept"), 1):
        rows += count
        if place >= MOST_CHANGES or rows > MOST_ROWS:
            game.changes.filter(pk__lte=key).delete()
            return
