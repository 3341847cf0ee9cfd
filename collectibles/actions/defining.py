"""What a GM does to rooms, collectibles and evolution rules, by hand."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from collectibles import rules
from collectibles.actions import lifecycle, visiting
from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from world.actions.editing import assign, current, next_number
from world.actions.signals import Undone
from world.engine.cloning import Cloning
from world.engine.lock import Lock, locked
from world.games.actions.resetting import as_new

Defined = Room | Collectible | EvolutionRule

WAY_IN = {"entry", "code", "latitude", "longitude", "radius_meters"}
DELETED = {Room: "room.deleted", Collectible: "room.collectible_deleted", EvolutionRule: "evolution.deleted"}


def save_room(*, room: Room, by: str = "", **values: Any) -> Room:
    """Create the room if it is unsaved, else edit it. A new way in shows everyone out."""
    with locked(room.game_id, by=by) as lock:
        is_new = room._state.adding
        room = room if is_new else current(lock, room)
        changed = assign(lock, room, values)
        if changed & {"number", "name"}:
            _require_own(room)
        if room.entry == Room.Entry.CIRCLE and room.circle is None:
            raise ValidationError({"latitude": _("Click the map, or type the coordinates.")})
        if Room.objects.filter(game=lock.game, number=room.number).exclude(pk=room.pk).exists():
            raise ValidationError({"number": _("This game already has a room with that number.")})
        if "picture" in changed:
            room.picture_size = [room.picture.width, room.picture.height] if room.picture else None
        room.save()
        lock.emit("room.created" if is_new else "room.edited", room)
        if changed & WAY_IN and room.entry != Room.Entry.OPEN:
            for presence in room.presences.all():
                visiting.show_out(lock, presence)
    return room


def save_collectible(*, spawn: Collectible, by: str = "", **values: Any) -> Collectible:
    """Create the spawn if it is unsaved, else edit it. Running timers are kept."""
    with locked(spawn.game_id, by=by) as lock:
        is_new = spawn._state.adding
        if not is_new:
            spawn = _require_own(current(lock, spawn))
            lifecycle.settle_if_due(lock, spawn)
        neighbours = Collectible.objects.filter(room=values.get("room") or spawn.room).exclude(pk=spawn.pk)
        if values.get("number", spawn.number) is None:
            values["number"] = next_number(neighbours)
        changed = assign(lock, spawn, values)
        if neighbours.filter(number=spawn.number).exists():
            raise ValidationError({"number": _("This room already has a collectible with that id.")})
        if is_new:
            lifecycle.begin(lock, spawn)
        else:
            lifecycle.redefine(lock, spawn, changed)
        spawn.save()
        lock.emit("room.collectible_created" if is_new else "room.collectible_edited", spawn)
    return spawn


def save_rule(*, rule: EvolutionRule, by: str = "", **values: Any) -> EvolutionRule:
    with locked(rule.game_id, by=by) as lock:
        is_new = rule._state.adding
        rule = rule if is_new else _require_own(current(lock, rule))
        assign(lock, rule, values)
        others = EvolutionRule.objects.filter(game=lock.game).exclude(pk=rule.pk)
        becomes = dict(others.values_list("item_id", "becomes_id"))
        if rule.item_id in becomes:
            raise ValidationError({"item": _("This item already has a rule.")})
        for loop in rules.find_loops(becomes | {rule.item_id: rule.becomes_id}):
            names = CollectibleItem.objects.in_bulk(loop)
            chain = " → ".join(str(names[item_id]) for item_id in [*loop, loop[0]])
            raise ValidationError({"becomes": _("That would make a loop: %(chain)s.") % {"chain": chain}})
        rule.save()
        lock.emit("evolution.created" if is_new else "evolution.edited", rule)
        lifecycle.follow_rules(lock)
    return rule


def delete_definitions(*, rows: Sequence[Defined], by: str = "") -> None:
    """Of one kind and game, and read under its lock."""
    model = type(rows[0])
    with locked(rows[0].game_id, by=by) as lock:
        for row in rows:
            lock.emit(DELETED[model], row)
        model.objects.filter(pk__in=[row.pk for row in rows]).delete()
        if model is EvolutionRule:
            lifecycle.follow_rules(lock)


def detach(*, row: Defined, by: str = "") -> bool:
    """Take it from its file, so that it is the GM's to edit. A room takes its collectibles along."""
    with locked(row.game_id, by=by) as lock:
        count = type(row).objects.filter(pk=row.pk).exclude(source="").update(source="")
        if isinstance(row, Room):
            count += row.collectibles.exclude(source="").update(source="")
        if count:
            lock.emit("definition.detached", row)
        return count > 0


def respawn_now(*, spawn: Collectible, by: str = "") -> bool:
    """Makes the timer due. False if there is none: hour windows still hold."""
    with locked(spawn.game_id, by=by) as lock:
        spawn = current(lock, spawn)
        lifecycle.settle_if_due(lock, spawn)
        if spawn.respawn_at is None:
            return False
        _restart(lock, spawn)
        return True


def reset_room(*, room: Room, by: str = "") -> None:
    """Everything lies there again, as its original item."""
    with locked(room.game_id, by=by) as lock:
        lock.emit("collectible.room_reset", room, room=room.number)
        for spawn in room.collectibles.select_related("original_item", "item"):
            _restart(lock, spawn)


def follow_undo(lock: Lock, undone: Undone) -> None:
    if undone.touches(EvolutionRule):
        pairs = list(EvolutionRule.objects.filter(game=lock.game).values_list("item_id", "becomes_id"))
        if len(dict(pairs)) < len(pairs) or any(rules.find_loops(dict(pairs))):
            raise ValidationError(
                _("An evolution rule that was added since contradicts one that would return.")
            )
    if undone.touches(EvolutionRule) or undone.touches(Collectible):
        lifecycle.follow_rules(lock)


def clone_rooms(cloning: Cloning) -> None:
    cloning.copy_all(Room)
    cloning.copy_all(EvolutionRule)
    cloning.lock.forget()
    for original in cloning.each(Collectible.objects.filter(game=cloning.source)):
        spawn = cloning.draft(original)
        lifecycle.begin(cloning.lock, spawn)
        spawn.save()


def restart_spawn(lock: Lock, spawn: Collectible) -> None:
    as_new(spawn)
    lifecycle.remove(spawn)
    lifecycle.begin(lock, spawn)
    spawn.save()


def _restart(lock: Lock, spawn: Collectible) -> None:
    spawn.respawn_at = lock.timer_now
    lifecycle.settle(lock, spawn)


def _require_own(row: Any) -> Any:
    if row.source:
        raise ValidationError(
            _("%(file)s defines this. Change the file, or detach it first.") % {"file": row.source}
        )
    return row
