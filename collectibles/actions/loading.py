"""Writes config files' definitions into a game: checked first, in bulk, keeping runtime state."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import models
from django.utils.translation import gettext as _

from collectibles.actions import lifecycle
from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from collectibles.queries import PLAIN_FIELDS, Changes, Plan
from collectibles.rules import Config, SpawnDefinition, SpawnKey
from world.db import bulk
from world.db.reading import one_moment
from world.db.transactions import make_way
from world.engine.batches import long_work
from world.engine.lock import Lock, locked, once_released
from world.files.summaries import Summary
from world.models import Game, Job

BATCH_SIZE = 250


def load(*, game: Game, configs: Sequence[Config], by: str = "", dry_run: bool = False) -> Summary:
    """Later files win. Raises `ValidationError` if their rules would form a loop with the game's."""
    if dry_run:
        with one_moment():
            return Plan(game, configs).summary
    with locked(game.pk, by=by) as lock:
        plan = Plan(lock.game, configs)
        if plan.summary.changes_anything:
            _write(lock, plan)
            counts = {section.outcome.value: section.total for section in plan.summary.sections(0)}
            lock.emit("import.loaded", files=[config.source for config in configs], counts=counts)
            if len(plan.spawns.write) > BATCH_SIZE:
                once_released(partial(_write_many_spawns, game, plan, by))
    return plan.summary


def _write(lock: Lock, plan: Plan) -> None:
    _delete(Collectible, plan.spawns)
    _delete(EvolutionRule, plan.rules)
    _delete(Room, plan.rooms)
    _write_items(lock, plan)
    _write_rooms(lock, plan)
    _write_rules(lock, plan)
    lock.forget()
    if len(plan.spawns.write) <= BATCH_SIZE:
        _write_spawns(lock, plan, list(plan.spawns.write))
    if plan.rules.write or plan.rules.remove:
        lifecycle.follow_rules(lock)


def _write_items(lock: Lock, plan: Plan) -> None:
    for number, name in plan.item_names.items():
        plan.items.setdefault(number, CollectibleItem(game=lock.game, number=number)).name = name
    _save(CollectibleItem, [plan.items[number] for number in plan.item_names])


def _write_rooms(lock: Lock, plan: Plan) -> None:
    sources = plan.released | {number: config.source for number, config in plan.rooms.write.items()}
    for number, source in sources.items():
        room = plan.rooms.rows.setdefault(number, Room(game=lock.game, number=number))
        room.source, room.name = source, plan.room_names.get(number, room.name)
    _save(Room, [plan.rooms.rows[number] for number in sources])


def _write_rules(lock: Lock, plan: Plan) -> None:
    rows = []
    for item, config in plan.rules.write.items():
        wanted = config.rules[item]
        rule = plan.rules.rows.get(item) or EvolutionRule(game=lock.game, item=plan.items[item])
        rule.source, rule.becomes = config.source, plan.items[wanted.to]
        rule.minutes, rule.variance = wanted.minutes, wanted.variance
        rows.append(rule)
    _save(EvolutionRule, rows)


def _write_many_spawns(game: Game, plan: Plan, by: str) -> None:
    """In batches, so that a call for help does not wait for them all."""
    job = Job(title=_("Loading collectibles"), advice=_("Do it again."))
    make_way(held_seconds=1)
    with long_work(game.pk, job, by=by) as work:
        for keys in work.chunks(sorted(plan.spawns.write), BATCH_SIZE):
            _write_spawns(work.lock, plan, keys)
        work.lock.emit("import.completed", files=[config.source for config in plan.configs])


def _write_spawns(lock: Lock, plan: Plan, keys: Sequence[SpawnKey]) -> None:
    """Between batches, a GM may have deleted or taken over some of them. Those are left out."""
    wanted = {plan.rooms.rows[key.room].pk for key in keys}
    rooms = dict(Room.objects.filter(pk__in=wanted).values_list("pk", "number"))
    near = Collectible.objects.filter(room__in=list(rooms), number__in={key.id for key in keys})
    present = {SpawnKey(rooms[spawn.room_id], spawn.number): spawn for spawn in near}
    new: list[Collectible] = []
    with bulk.saving_changes(list(present.values())):
        for key in keys:
            config, room = plan.spawns.write[key], plan.rooms.rows[key.room]
            if (spawn := present.get(key)) and spawn.source:
                spawn.source, spawn.room = config.source, room
                _redefine(lock, plan, spawn, config.spawns[key])
            elif spawn is None and key not in plan.spawns.rows and room.pk in rooms:
                new.append(Collectible(game=lock.game, number=key.id, source=config.source, room=room))
                _begin(lock, plan, new[-1], config.spawns[key])
    bulk.insert_all(new)


def _begin(lock: Lock, plan: Plan, spawn: Collectible, wanted: SpawnDefinition) -> None:
    spawn.original_item = plan.items[wanted.item]
    for name in PLAIN_FIELDS:
        setattr(spawn, name, getattr(wanted, name))
    lies_as = None if wanted.lies_as is None else plan.items[wanted.lies_as]
    minutes = wanted.due_in_minutes
    due = None if minutes is None else lock.timer_now + timedelta(minutes=minutes)
    lifecycle.begin(lock, spawn, lies_as, due)


def _redefine(lock: Lock, plan: Plan, spawn: Collectible, wanted: SpawnDefinition) -> None:
    # From memory, or each would cost a query.
    spawn.item = plan.items[plan.item_numbers[spawn.item_id]]
    spawn.original_item = plan.items[plan.item_numbers[spawn.original_item_id]]
    # What was due anyway happens first, and goes into the history as usual.
    if spawn.due_at and spawn.due_at <= lock.now:
        lifecycle.advance(lock, spawn)

    values = {name: getattr(wanted, name) for name in PLAIN_FIELDS}
    values["original_item"] = plan.items[wanted.item]
    changed = {name for name, value in values.items() if getattr(spawn, name) != value}
    for name in changed:
        setattr(spawn, name, values[name])
    # The import's one event stands for whatever the new definition shows or hides.
    kept = len(lock.events)
    lifecycle.redefine(lock, spawn, changed)
    del lock.events[kept:]


def _save(model: type[models.Model], rows: list[Any]) -> None:
    old = [row for row in rows if not row._state.adding]
    model._default_manager.bulk_create([row for row in rows if row._state.adding], BATCH_SIZE)
    bulk.save_all(old)


def _delete(model: type[models.Model], changes: Changes[Any, Any]) -> None:
    ids = [changes.rows[key].pk for key in changes.remove]
    for start in range(0, len(ids), BATCH_SIZE):
        model._default_manager.filter(pk__in=ids[start : start + BATCH_SIZE]).delete()
