"""Writes a game's collectible definitions as TOML that loads back to the same."""

from dataclasses import asdict
from typing import Any

import tomli_w

from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from collectibles.queries import spawn_definition
from collectibles.rules import RuleDefinition, SpawnDefinition
from world.db.reading import one_moment
from world.models import Game


def write(game: Game) -> bytes:
    with one_moment():
        items = list(CollectibleItem.objects.filter(game=game).order_by("number"))
        rules = list(EvolutionRule.objects.filter(game=game).order_by("item__number"))
        rooms = list(Room.objects.filter(game=game))
        spawns = list(Collectible.objects.filter(game=game).order_by("number"))
    numbers = {item.pk: item.number for item in items}
    in_room: dict[int, list[dict[str, Any]]] = {room.pk: [] for room in rooms}
    for spawn in spawns:
        definition = spawn_definition(spawn, numbers[spawn.original_item_id])
        in_room[spawn.room_id].append({"id": spawn.number} | _keys(definition))
    document = {
        "items": {str(item.number): item.name for item in items},
        "evolving": {
            str(numbers[rule.item_id]): _keys(
                RuleDefinition(numbers[rule.becomes_id], rule.minutes, rule.variance)
            )
            for rule in rules
        },
        "room": {
            str(room.number): ({"name": room.name} if room.name else {}) | {"spawns": in_room[room.pk]}
            for room in rooms
        },
    }
    return tomli_w.dumps(document).encode()


def _keys(definition: SpawnDefinition | RuleDefinition) -> dict[str, float]:
    """Whole numbers without ".0", as a person would write them."""
    return {
        key: int(value) if value == int(value) else value
        for key, value in asdict(definition).items()
        if value is not None
    }
