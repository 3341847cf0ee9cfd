"""What time does to a collectible: respawn, hour windows and evolution."""

from datetime import datetime
from typing import Any
from uuid import UUID

from collectibles import rules
from collectibles.models import Collectible, CollectibleItem, EvolutionRule
from world.db import bulk
from world.engine.lock import Lock
from world.engine.timers import only_if_due
from world.models.timed import earliest


def evolution_rules(game_id: int) -> dict[UUID, EvolutionRule]:
    """By the item that they change. Read it through `lock.recall`."""
    return {
        rule.item_id: rule for rule in EvolutionRule.objects.filter(game_id=game_id).select_related("becomes")
    }


def settle(lock: Lock, spawn: Collectible) -> None:
    advance(lock, spawn)
    spawn.save()


settle_if_due = only_if_due(settle)


def advance(lock: Lock, spawn: Collectible) -> None:
    """Make every change whose time has come, each counted from its own deadline. Does not save."""
    window = _window(lock, spawn)
    appeared = []
    if spawn.respawn_at and spawn.respawn_at <= lock.timer_now:
        appeared.append(spawn.respawn_at)
        spawn.respawn_at = None
    if window.since and spawn.calendar_at and spawn.calendar_at <= lock.now:
        appeared.append(min(window.since, lock.timer_now))

    change = rules.after_time(
        window, is_lying=spawn.available, is_waiting=bool(spawn.respawn_at), is_renewed=bool(appeared)
    )
    if change is rules.Change.HIDE:
        emit(lock, "collectible.hidden", spawn)
        remove(spawn)
    elif change is rules.Change.LAY_DOWN:
        lay_down(lock, spawn, spawn.original_item, max(appeared, default=lock.timer_now))
        emit(lock, "collectible.respawned", spawn)
    _evolve(lock, spawn)
    _plan(spawn, window)


def taken(lock: Lock, spawn: Collectible) -> None:
    """Take it away and start its respawn timer. Saves."""
    spawn.respawn_at = lock.now + rules.wait_after_take(spawn.respawn, spawn.variance, lock.rng)
    remove(spawn)
    settle(lock, spawn)


def begin(
    lock: Lock, spawn: Collectible, item: CollectibleItem | None = None, respawn_at: datetime | None = None
) -> None:
    """Give a new spawn its first state, with no event and no query. Does not save."""
    window = _window(lock, spawn)
    spawn.item, spawn.respawn_at = spawn.original_item, respawn_at
    change = rules.after_time(window, is_lying=False, is_waiting=bool(respawn_at), is_renewed=True)
    if change is rules.Change.LAY_DOWN:
        lay_down(lock, spawn, item or spawn.original_item, lock.timer_now)
    _plan(spawn, window)


def redefine(lock: Lock, spawn: Collectible, changed: set[str]) -> None:
    """Follow a change of the named fields, keeping what runtime state still makes sense. Does not save."""
    if "original_item" in changed:
        if spawn.available:
            lay_down(lock, spawn, spawn.original_item, lock.timer_now)
        else:
            remove(spawn)
    if changed & {"start_hour", "end_hour"}:
        spawn.calendar_at = None
    advance(lock, spawn)


def follow_rules(lock: Lock) -> None:
    """After rules changed: start timers that are newly needed and drop orphans. The rest keep running."""
    lock.forget()
    evolving = EvolutionRule.objects.filter(game=lock.game).values("item")
    lying = Collectible.objects.filter(game=lock.game, available=True).select_related(
        "item", "original_item", "room"
    )
    unplanned, orphaned = lying.filter(evolve_at=None, item__in=evolving), lying.exclude(evolve_at=None)
    spawns = list(unplanned | orphaned.exclude(item__in=evolving))
    with bulk.saving_changes(spawns):
        for spawn in spawns:
            lay_down(lock, spawn, spawn.item, lock.timer_now)
            advance(lock, spawn)


def follow_time_zone(lock: Lock, changed: set[str]) -> None:
    if "time_zone" in changed:
        by_the_hour = Collectible.objects.filter(game=lock.game).exclude(start_hour=None)
        spawns = list(by_the_hour.prefetch_related("item", "original_item", "room"))
        with bulk.saving_changes(spawns):
            for spawn in spawns:
                redefine(lock, spawn, {"start_hour"})


def lay_down(lock: Lock, spawn: Collectible, item: CollectibleItem, since: datetime) -> None:
    rule = lock.recall(evolution_rules).get(item.pk)
    spawn.available, spawn.item = True, item
    spawn.evolve_at = since + rules.wait_to_evolve(rule.minutes, rule.variance, lock.rng) if rule else None


def remove(spawn: Collectible) -> None:
    spawn.available, spawn.item, spawn.evolve_at = False, spawn.original_item, None


def emit(lock: Lock, kind: str, spawn: Collectible, **data: Any) -> None:
    lock.emit(kind, spawn, room=spawn.room.number, id=spawn.number, item=spawn.item.number, **data)


def _evolve(lock: Lock, spawn: Collectible) -> None:
    while spawn.evolve_at and spawn.evolve_at <= lock.timer_now:
        rule = lock.recall(evolution_rules).get(spawn.item_id)
        if rule is None:
            spawn.evolve_at = None
            return
        lay_down(lock, spawn, rule.becomes, spawn.evolve_at)
        emit(lock, "collectible.evolved", spawn, name=spawn.item.name)


def _window(lock: Lock, spawn: Collectible) -> rules.Window:
    return rules.window_at(lock.now, lock.game.zone, spawn.start_hour, spawn.end_hour)


def _plan(spawn: Collectible, window: rules.Window) -> None:
    spawn.set_deadlines(timer=earliest(spawn.respawn_at, spawn.evolve_at), calendar=window.until)
