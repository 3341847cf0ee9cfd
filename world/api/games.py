from datetime import datetime
from typing import Annotated, Literal, NotRequired
from uuid import UUID

from django.utils import timezone
from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.actions import games, pausing
from world.api import disputes
from world.api.auth import GmRequest
from world.api.optional_body import only_json_objects
from world.api.schemas import Body, Flag, Moment, Text, Whole, omitted
from world.engine.standings import Standing, standings, team_standings
from world.models import Game
from world.models.games import Emergency

gm_router = Router(tags=["Game"])
gm_router.add_router("", disputes.gm_router)


class GameChange(Body):
    name: Text = omitted()
    time_zone: Text = omitted()
    starts_at: Moment | None = None
    ends_at: Moment | None = None
    end_automatically: Flag = omitted()
    emergency_phone: Text = omitted()
    late_minutes: Whole = omitted()
    offline_pickups: Flag = omitted()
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
    loot_items: Whole = omitted()
    loot_money_percent: Whole = omitted()
    teammates_on_map: Flag = omitted()
    players_see_scoreboard: Flag = omitted()


class FastForward(Body):
    seconds: Annotated[float, Field(strict=True)]


class Announcement(Body):
    text: Text = ""


class Resumption(Announcement):
    skip: list[Text] = Field([], max_length=2000, description="The ids of `heldUp` plans in the timeline.")


class AllClear(Resumption):
    at: Moment | None = Field(None, description="That of the cease-fire to end. A later one then stays.")


SILENT = AllClear.model_validate({})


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
    lootItems: int
    lootMoneyPercent: int
    teammatesOnMap: bool
    playersSeeScoreboard: bool
    paused: bool
    emergency: Emergency | None
    ended: bool


class StandingOut(TypedDict):
    id: UUID
    name: str
    rank: int
    score: int
    xp: int
    bagValue: int
    # Only for a member of a team.
    teamId: NotRequired[UUID]


class TeamStandingOut(TypedDict):
    id: UUID
    name: str
    color: str
    rank: int
    score: int


class ScoreboardOut(TypedDict):
    ended: bool
    # It is over, but what phones did with no signal may still arrive.
    provisional: bool
    # What `score` is: xp, money or finds.
    rankBy: str
    players: list[StandingOut]
    teams: list[TeamStandingOut]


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
        "lootItems": game.loot_items,
        "lootMoneyPercent": game.loot_money_percent,
        "teammatesOnMap": game.teammates_on_map,
        "playersSeeScoreboard": game.players_see_scoreboard,
        "paused": game.paused_at is not None,
        "emergency": game.emergency,
        "ended": game.over_since(timezone.now()) is not None,
    }


def show_scoreboard(game: Game) -> ScoreboardOut:
    return {
        "ended": game.over_since(timezone.now()) is not None,
        "provisional": game.is_provisional(timezone.now()),
        "rankBy": game.rank_by,
        "players": [_show_standing(one) for one in standings(game)],
        "teams": [
            {
                "id": one.team.pk,
                "name": one.team.name,
                "color": one.team.color,
                "rank": one.rank,
                "score": one.score,
            }
            for one in team_standings(game)
        ],
    }


def _show_standing(one: Standing) -> StandingOut:
    shown: StandingOut = {
        "id": one.player_id,
        "name": one.name,
        "rank": one.rank,
        "score": one.score,
        "xp": one.xp,
        "bagValue": one.bag_value,
    }
    if one.team_id:
        shown["teamId"] = one.team_id
    return shown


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


@gm_router.post("game/pause", response=GameOut)
@only_json_objects
@needs(RUN)
def pause_game(request: GmRequest, body: Announcement = SILENT) -> GameOut:
    """The text goes to everyone as an urgent message."""
    return show_game(pausing.pause_game(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/resume", response=GameOut)
@only_json_objects
@needs(RUN)
def resume_game(request: GmRequest, body: Resumption = SILENT) -> GameOut:
    """What fell due in the pause happens now, unless it is skipped. Refused during a cease-fire."""
    return show_game(pausing.resume_game(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/emergency", response=GameOut)
@needs(RUN)
def call_cease_fire(request: GmRequest, body: Announcement = SILENT) -> GameOut:
    """Pauses, and covers every PDA with the text. It works before the start and after the end too."""
    return show_game(pausing.call_cease_fire(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/all-clear", response=GameOut)
@needs(RUN)
def give_all_clear(request: GmRequest, body: AllClear = SILENT) -> GameOut:
    """Ends the cease-fire, and resumes. With no cease-fire it does nothing."""
    return show_game(pausing.give_all_clear(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/end", response=GameOut)
def end_game(request: GmRequest) -> GameOut:
    """Refuses play, releases holds and stops every timer."""
    return show_game(games.end_game(game=request.auth.game, by=request.auth.name))


@gm_router.post("game/reopen", response=GameOut)
def reopen_game(request: GmRequest) -> GameOut:
    return show_game(games.reopen_game(game=request.auth.game, by=request.auth.name))


@gm_router.get("scoreboard", response=ScoreboardOut)
@needs(LOOK)
def get_scoreboard(request: GmRequest) -> ScoreboardOut:
    """Best first: by `score`, which `rankBy` names, then by `bagValue`. Equal players share a rank.

    A team's `score` is the XP or the finds that were won for it, also by players who have since left it,
    or else the money that its members have now.
    """
    return show_scoreboard(request.auth.game)
