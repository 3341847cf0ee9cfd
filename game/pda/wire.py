"""The shapes that a PDA receives, over HTTP and over its socket."""

from types import GenericAlias
from typing import Any, NotRequired, cast

from typing_extensions import TypedDict, get_type_hints

from game import restored
from game.pda.quest_books import QuestState
from world.engine.systems import declared
from world.messages.models import GmMessage
from world.models import Game, Item
from world.models.games import Emergency
from world.models.items import Gear
from world.money.queries import has_money
from world.surfaces.field_map import FieldMap, field_map
from world.surfaces.pda import pda_parts


class CoreGameState(TypedDict):
    name: str
    practice: bool
    # The event's start, while it is ahead.
    startsAt: str | None
    # When play was last reset.
    resetAt: str | None
    paused: bool
    emergency: Emergency | None
    offlinePickups: bool
    ended: bool
    scoreboardShown: bool
    rankBy: str
    hasItems: bool
    hasMoney: bool
    currency: str
    emergencyPhone: str
    holdSeconds: int
    pickupRadiusMeters: int
    detectionRadiusMeters: int
    inventorySlots: int
    attackCooldownSeconds: int
    map: FieldMap
    # The server has gone back to a backup of this time.
    restoredFrom: NotRequired[str]


class OwnTeam(TypedDict):
    id: str
    name: str
    color: str


class Identity(TypedDict):
    id: str
    name: str
    xp: int
    money: int
    team: OwnTeam | None


class Teammate(TypedDict):
    id: str
    name: str
    latitude: float
    longitude: float
    ageSeconds: int


class BagSlot(Gear):
    id: str
    slot: int
    kind: str
    name: str
    rarity: str
    value: int
    picture: str | None
    found: bool
    resistPercent: int
    heals: int
    treatsWounds: bool


class OwnState(TypedDict):
    player: Identity
    inventory: list[BagSlot]
    quests: list[QuestState]


class PlayerState(OwnState):
    messages: list[GmMessage]


class CoreMarker(TypedDict):
    id: str
    kind: str
    name: str
    state: str
    latitude: float
    longitude: float
    radiusMeters: int
    color: str
    tooltip: str


class View(TypedDict):
    # Where the client is given circles. None: everywhere.
    cells: list[str] | None
    # Whether that covers what it is looking at.
    complete: bool
    audience: str


GameState = dict[str, Any]


def _joined(name: str, *shapes: Any, **fields: Any) -> Any:
    """One `TypedDict` with the fields of them all."""
    merged = {
        key: hint for shape in shapes for key, hint in get_type_hints(shape, include_extras=True).items()
    }
    return cast(Any, TypedDict)(name, merged | fields)


def describe_answers() -> tuple[Any, Any, Any]:
    """For the API's description: the snapshot with what the systems add, a partial one, and the circles."""
    systems, parts = declared(), pda_parts()
    game = _joined("GameState", CoreGameState, *(one.game_fields.shape for one in systems if one.game_fields))
    marker = _joined("MarkerState", CoreMarker, *(one.marker_fields for one in systems if one.marker_fields))
    player = _joined(
        "PlayerIdentity", Identity, *(one.player_fields.shape for one in parts if one.player_fields)
    )
    panels = (one.panel.shape for one in parts if one.panel)
    gauges = {one.gauge.name: NotRequired[int] for one in parts if one.gauge}
    snapshot = _joined(
        "Snapshot",
        PlayerState,
        *panels,
        game=game,
        player=player,
        markers=GenericAlias(list, marker),
        signal=int,
        teammates=list[Teammate],
        **gauges,
    )
    tagged = _joined("TaggedMarker", marker, tag=str, cell=NotRequired[str])
    since = {"markers": GenericAlias(list, tagged), "gone": NotRequired[list[str]]}
    added = {"game": NotRequired[game], "gameTag": str, "view": View, "counts": dict[str, int]}
    return (
        snapshot,
        _joined("PartialSnapshot", snapshot, **since, **added),
        _joined("Circles", audience=str, **since),
    )


def describe_game(game: Game) -> GameState:
    is_resetting = game.play_state == Game.PlayState.RESETTING
    core: CoreGameState = {
        "name": game.name,
        "practice": game.practice,
        "startsAt": game.starts_at.isoformat() if game.starts_at and game.awaits_start else None,
        "resetAt": game.reset_at.isoformat() if game.reset_at and not is_resetting else None,
        "paused": game.paused_at is not None,
        "emergency": game.emergency,
        "ended": game.ended_at is not None,
        "scoreboardShown": game.players_see_scoreboard,
        "rankBy": game.rank_by,
        "hasItems": Item.objects.filter(game=game).exists(),
        "hasMoney": has_money(game),
        "currency": game.currency_name,
        "emergencyPhone": game.emergency_phone,
        "offlinePickups": game.offline_pickups,
        "holdSeconds": game.hold_seconds,
        "pickupRadiusMeters": game.pickup_radius_meters,
        "detectionRadiusMeters": game.detection_radius_meters,
        "inventorySlots": game.inventory_slots,
        "attackCooldownSeconds": game.attack_cooldown_seconds,
        "map": field_map(game, for_players=True),
    }
    if missing_since := restored.missing_since(game):
        core["restoredFrom"] = missing_since.isoformat()
    added = (one.game_fields.read(game) for one in declared() if one.game_fields)
    return {**core, **{name: value for fields in added for name, value in fields.items()}}
