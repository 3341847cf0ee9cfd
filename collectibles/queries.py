"""What loading config files would change in a game. Reads, and writes nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from collectibles.models import Collectible, CollectibleItem, Definition, EvolutionRule, Room
from collectibles.rules import Config, RuleDefinition, SpawnDefinition, SpawnKey, find_loops
from world.files.summaries import Outcome, Summary
from world.models import Game

Key = TypeVar("Key")
Row = TypeVar("Row", bound=Definition)

PLAIN_FIELDS = ("x", "y", "respawn", "variance", "start_hour", "end_hour")
SPAWN_COLUMNS = ("pk", "room_id", "number", "source", "original_item_id", *PLAIN_FIELDS)


@dataclass
class Changes(Generic[Key, Row]):
    """One kind of definition: its rows as they are, and what is to become of them."""

    rows: dict[Key, Row]
    # The file whose version is to be written, whether or not there is a row yet.
    write: dict[Key, Config] = field(default_factory=dict)
    remove: set[Key] = field(default_factory=set)


def spawn_definition(spawn: Collectible, item: int) -> SpawnDefinition:
    return SpawnDefinition(
        item, spawn.x, spawn.y, spawn.respawn, spawn.variance, spawn.start_hour, spawn.end_hour
    )


class Plan:
    """Raises `ValidationError` if the files' rules would form a loop with the game's."""

    def __init__(self, game: Game, configs: Sequence[Config]) -> None:
        self.configs, self.summary = configs, Summary()
        self.items: dict[int, CollectibleItem] = {
            item.number: item for item in CollectibleItem.objects.filter(game=game)
        }
        self.item_numbers = {item.pk: number for number, item in self.items.items()}
        self.rooms = Changes({room.number: room for room in Room.objects.filter(game=game)})
        room_numbers = {room.pk: number for number, room in self.rooms.rows.items()}
        # Not as instances, which for a large game would hold the lock three times as long.
        stored = Collectible.objects.filter(game=game).order_by().values_list(*SPAWN_COLUMNS, named=True)
        self.spawns: Changes[SpawnKey, Any] = Changes(
            {SpawnKey(room_numbers[spawn.room_id], spawn.number): spawn for spawn in stored}
        )
        self.rules = Changes(
            {self.item_numbers[rule.item_id]: rule for rule in EvolutionRule.objects.filter(game=game)}
        )
        self.room_names = {
            number: name for config in configs for number, name in config.rooms.items() if name is not None
        }
        # Rooms that their file drops but that stay, each with its new source.
        self.released: dict[int, str] = {}
        # Items to create or rename.
        self.item_names: dict[int, str] = {}

        self._compare(self.rooms, lambda config: config.rooms, self._is_same_room, _room)
        self._compare(self.spawns, lambda config: config.spawns, self._is_same_spawn, _spawn)
        self._compare(self.rules, lambda config: config.rules, self._is_same_rule, _rule)
        self._refuse_loops()
        self._release_rooms_in_use()
        self._name_items()
        self._note_removals(self.rooms, _room)
        self._note_removals(self.spawns, _spawn)
        self._note_removals(self.rules, _rule)

    def _compare(
        self,
        changes: Changes[Key, Row],
        held_by: Callable[[Config], Mapping[Key, Any]],
        is_same: Callable[[Key, Row, Any], bool],
        label: Callable[[Key], str],
    ) -> None:
        # Only the last file's version counts, so that loading the same files again changes nothing.
        last: dict[Key, Config] = {}
        overridden: dict[Key, str] = {}
        for config in self.configs:
            for key in held_by(config):
                if key in last:
                    overridden[key] = last[key].source
                last[key] = config
        for key, config in last.items():
            row = changes.rows.get(key)
            if row and not row.source:
                self.summary.note(Outcome.KEPT, label(key), config.source)
                continue
            if row is None:
                self.summary.note(Outcome.ADDED, label(key), config.source)
            elif not is_same(key, row, held_by(config)[key]):
                self.summary.note(Outcome.CHANGED, label(key), config.source)
            elif row.source == config.source:
                continue
            changes.write[key] = config
            former = row.source if row else overridden.get(key, config.source)
            if former != config.source:
                self.summary.note(Outcome.TAKEN_OVER, label(key), f"{former} → {config.source}")
        sources = {config.source for config in self.configs}
        changes.remove = {key for key, row in changes.rows.items() if row.source in sources} - last.keys()

    def _is_same_room(self, number: int, room: Room, name: str | None) -> bool:
        return self.room_names.get(number, room.name) == room.name

    def _is_same_spawn(self, key: SpawnKey, spawn: Collectible, wanted: SpawnDefinition) -> bool:
        return spawn_definition(spawn, self.item_numbers[spawn.original_item_id]) == wanted

    def _is_same_rule(self, item: int, rule: EvolutionRule, wanted: RuleDefinition) -> bool:
        return RuleDefinition(self.item_numbers[rule.becomes_id], rule.minutes, rule.variance) == wanted

    def _refuse_loops(self) -> None:
        becomes, sources = {}, {}
        for item, rule in self.rules.rows.items():
            if item not in self.rules.remove:
                becomes[item], sources[item] = self.item_numbers[rule.becomes_id], rule.source
        for item, config in self.rules.write.items():
            becomes[item], sources[item] = config.rules[item].to, config.source
        problems = [
            _("%(files)s: these evolution rules would form a loop: %(chain)s.")
            % {
                "files": ", ".join(sorted({sources[item] or _("the admin") for item in loop})),
                "chain": " → ".join(map(str, [*loop, loop[0]])),
            }
            for loop in find_loops(becomes)
        ]
        if problems:
            raise ValidationError(problems)

    def _release_rooms_in_use(self) -> None:
        """A dropped room stays if anything else lives in it, or if the GM has put work into it."""
        heirs: dict[int, str] = {}
        for key, spawn in self.spawns.rows.items():
            if key not in self.spawns.remove:
                heirs[key.room] = heirs.get(key.room) or spawn.source
        for number in sorted(self.rooms.remove):
            room = self.rooms.rows[number]
            if number in heirs or room.entry != Room.Entry.OPEN or room.picture:
                self.rooms.remove.remove(number)
                self.released[number] = heirs.get(number, "")
                self.summary.note(Outcome.RELEASED, _room(number), room.source)

    def _name_items(self) -> None:
        named = {
            number: (name, config.source)
            for config in self.configs
            for number, name in config.item_names.items()
        }
        for number, source in self._items_needed().items():
            if number not in self.items and number not in named:
                named[number] = _("Item %(number)s") % {"number": number}, source
        for number, (name, source) in sorted(named.items()):
            item = self.items.get(number)
            if item and item.name == name:
                continue
            label = _("item %(number)s, %(name)s") % {"number": number, "name": name}
            if item and item.named_by_gm:
                self.summary.note(Outcome.KEPT, label, source)
            else:
                self.item_names[number] = name
                self.summary.note(Outcome.CHANGED if item else Outcome.ADDED, label, source)

    def _items_needed(self) -> dict[int, str]:
        needed = {}
        for key, config in self.spawns.write.items():
            spawn = config.spawns[key]
            needed[spawn.item] = config.source
            if spawn.lies_as is not None and key not in self.spawns.rows:
                needed[spawn.lies_as] = config.source
        for item, config in self.rules.write.items():
            needed[item] = needed[config.rules[item].to] = config.source
        return needed

    def _note_removals(self, changes: Changes[Any, Any], label: Callable[[Any], str]) -> None:
        for key in sorted(changes.remove):
            self.summary.note(Outcome.REMOVED, label(key), changes.rows[key].source)


def _room(number: int) -> str:
    return _("room %(room)s") % {"room": number}


def _spawn(key: SpawnKey) -> str:
    return _("room %(room)s, spawn %(id)s") % {"room": key.room, "id": key.id}


def _rule(item: int) -> str:
    return _("rule for item %(item)s") % {"item": item}
