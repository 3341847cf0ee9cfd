"""The shapes that a PDA receives, over HTTP and over its socket."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

from artifacts.markers import next_strike
from collectibles.markers import Door, RoomState, doors
from world.engine.things import Marker, encode
from world.geo.field_map import FieldMap, field_map
from world.models import Game


class GameState(TypedDict):
    name: str
    practice: bool
    paused: bool
    holdSeconds: int
    pickupRadiusMeters: int
    detectionRadiusMeters: int
    inventorySlots: int
    attackCooldownSeconds: int
    map: FieldMap
    rooms: list[Door]
    # While its warning runs.
    emissionAt: str | None


class Identity(TypedDict):
    id: str
    name: str
    xp: int


class BagSlot(TypedDict):
    id: str
    slot: int
    kind: str
    name: str
    rarity: str
    value: int
    picture: str | None


class ObjectiveState(TypedDict):
    kind: str
    name: str
    count: int
    progress: int


class QuestState(TypedDict):
    id: str
    title: str
    description: str
    status: str
    message: str
    objectives: list[ObjectiveState]
    repeatable: bool
    rewardXp: int
    rewardItem: str | None
    rewardWaiting: bool


class GmMessage(TypedDict):
    id: int
    text: str


class PlayerState(TypedDict):
    player: Identity
    inventory: list[BagSlot]
    quests: list[QuestState]
    messages: list[GmMessage]


class MarkerState(TypedDict):
    id: str
    kind: str
    name: str
    state: str
    latitude: float
    longitude: float
    radiusMeters: int
    color: str
    tooltip: str
    # NPCs only.
    level: NotRequired[int]
    hitPoints: NotRequired[int]
    maxHitPoints: NotRequired[int]
    playedByActor: NotRequired[bool]


class Snapshot(PlayerState):
    game: GameState
    markers: list[MarkerState]
    signal: int
    room: RoomState | None


def describe_game(game: Game) -> GameState:
    return {
        "name": game.name,
        "practice": game.practice,
        "paused": game.paused_at is not None,
        "holdSeconds": game.hold_seconds,
        "pickupRadiusMeters": game.pickup_radius_meters,
        "detectionRadiusMeters": game.detection_radius_meters,
        "inventorySlots": game.inventory_slots,
        "attackCooldownSeconds": game.attack_cooldown_seconds,
        "map": field_map(game, for_players=True),
        "emissionAt": strike.isoformat() if (strike := next_strike(game)) else None,
        "rooms": doors(game.pk),
    }


def message(kind: str, /, **fields: Any) -> str:
    return encode({"type": kind, **fields})


def marker_change(old: Marker | None, new: Marker | None) -> list[str]:
    if old is new or old == new:
        return []
    if old and new and old.id == new.id:
        return [f'{{"type":"marker.update","marker":{new.json}}}']
    gone = [message("marker.disappear", id=old.id)] if old else []
    return gone + ([f'{{"type":"marker.appear","marker":{new.json}}}'] if new else [])
