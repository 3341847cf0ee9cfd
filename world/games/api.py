from datetime import datetime
from typing import Annotated, Literal

from django.utils import timezone
from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Flag, Moment, Text, Whole, omitted
from world.games.actions import games
from world.games.actions.postponing import postpone_game
from world.models import Game
from world.models.games import Emergency

gm_router = Router(tags=["Game"])


class GameChange(Body):
    name: Text = omitted()
    time_zone: Text = omitted()
    starts_at: Moment | None = None
    ends_at: Moment | None = None
    end_automatically: Flag = omitted()
    emergency_phone: Text = omitted()
    late_minutes: Whole = omitted()
    offline_pickups: Flag = omitted()
    tracker_apps: Flag = omitted()
    hold_seconds: Whole = omitted()
    pickup_radius_meters: Whole = omitted()
    detection_radius_meters: Whole = omitted()
    inventory_slots: Whole = omitted()
    attack_cooldown_seconds: Whole = omitted()
    markers: Literal["all", "quest"] = omitted()
    marker_range_meters: Whole | None = None
    practice: Flag = omitted()
    rank_by: Literal["xp", "money", "finds"] = omitted()
    starting_money: Whole = omitted()
    currency_name: Text = omitted()
    handovers: Flag = omitted()
    hit_button: Flag = omitted()
    lives: Whole | None = None
    return_seconds: Whole = omitted()
    bleed_out_seconds: Whole = omitted()
    treat_seconds: Whole = omitted()
    medics_only: Flag = omitted()
    treatments_per_life: Whole | None = None
    loot_items: Whole = omitted()
    loot_money_percent: Whole = omitted()
    teammates_on_map: Flag = omitted()
    players_see_scoreboard: Flag = omitted()
    briefing_required: Flag = omitted()


class FastForward(Body):
    seconds: Annotated[float, Field(strict=True)]


class GameOut(TypedDict):
    slug: str
    name: str
    timeZone: str
    startsAt: datetime | None
    endsAt: datetime | None
    endAutomatically: bool
    emergencyPhone: str
    lateMinutes: int
    offlinePickups: bool
    trackerApps: bool
    holdSeconds: int
    pickupRadiusMeters: int
    detectionRadiusMeters: int
    inventorySlots: int
    attackCooldownSeconds: int
    markers: str
    markerRangeMeters: int | None
    practice: bool
    rankBy: str
    startingMoney: int
    currencyName: str
    handovers: bool
    hitButton: bool
    lives: int | None
    returnSeconds: int
    bleedOutSeconds: int
    treatSeconds: int
    medicsOnly: bool
    treatmentsPerLife: int | None
    lootItems: int
    lootMoneyPercent: int
    teammatesOnMap: bool
    playersSeeScoreboard: bool
    briefingRequired: bool
    paused: bool
    emergency: Emergency | None
    ended: bool


def show_game(game: Game) -> GameOut:
    return {
        "slug": game.slug,
        "name": game.name,
        "timeZone": game.time_zone,
        "startsAt": game.starts_at,
        "endsAt": game.ends_at,
        "endAutomatically": game.end_automatically,
        "emergencyPhone": game.emergency_phone,
        "lateMinutes": game.late_minutes,
        "offlinePickups": game.offline_pickups,
        "trackerApps": game.tracker_apps,
        "holdSeconds": game.hold_seconds,
        "pickupRadiusMeters": game.pickup_radius_meters,
        "detectionRadiusMeters": game.detection_radius_meters,
        "inventorySlots": game.inventory_slots,
        "attackCooldownSeconds": game.attack_cooldown_seconds,
        "markers": game.markers,
        "markerRangeMeters": game.marker_range_meters,
        "practice": game.practice,
        "rankBy": game.rank_by,
        "startingMoney": game.starting_money,
        "currencyName": game.currency_name,
        "handovers": game.handovers,
        "hitButton": game.hit_button,
        "lives": game.lives,
        "returnSeconds": game.return_seconds,
        "bleedOutSeconds": game.bleed_out_seconds,
        "treatSeconds": game.treat_seconds,
        "medicsOnly": game.medics_only,
        "treatmentsPerLife": game.treatments_per_life,
        "lootItems": game.loot_items,
        "lootMoneyPercent": game.loot_money_percent,
        "teammatesOnMap": game.teammates_on_map,
        "playersSeeScoreboard": game.players_see_scoreboard,
        "briefingRequired": game.briefing_required,
        "paused": game.paused_at is not None,
        "emergency": game.emergency,
        "ended": game.over_since(timezone.now()) is not None,
    }


@gm_router.get("game", response=GameOut)
@needs(LOOK)
def get_game(request: GmRequest) -> GameOut:
    return show_game(request.auth.game)


@gm_router.patch("game", response=GameOut)
def change_game(request: GmRequest, body: GameChange) -> GameOut:
    return show_game(games.update_game(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/fast-forward", response=GameOut)
def fast_forward(request: GmRequest, body: FastForward) -> GameOut:
    """Moves every running timer earlier, and answers once what fell due is settled. Not after the end."""
    games.fast_forward(game=request.auth.game, seconds=body.seconds, by=request.auth.name)
    return show_game(request.auth.game)


@gm_router.post("game/end", response=GameOut)
def end_game(request: GmRequest) -> GameOut:
    """Refuses play, releases holds and stops every timer."""
    return show_game(games.end_game(game=request.auth.game, by=request.auth.name))


@gm_router.post("game/reopen", response=GameOut)
def reopen_game(request: GmRequest) -> GameOut:
    return show_game(games.reopen_game(game=request.auth.game, by=request.auth.name))


class Postponement(Body):
    starts_at: Moment


@gm_router.post("game/postpone", response=GameOut)
def postpone(request: GmRequest, body: Postponement) -> GameOut:
    """Moves the start, the end and every planned time by the wall clock of the game's zone."""
    return show_game(postpone_game(game=request.auth.game, starts_at=body.starts_at, by=request.auth.name))
