from datetime import datetime
from typing import NotRequired
from uuid import UUID

from django.http import Http404
from django.utils import timezone
from ninja import Query, Router
from typing_extensions import TypedDict

from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import Body, Page, Paging, Text, Whole
from world.models import Game
from world.scores import actions
from world.scores.queries import Standing, TeamStanding, lines_of, score_history, standings, team_standings

gm_router, player_router = Router(tags=["Game"]), Router(tags=["Playing"])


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
    # The names of the control points that it holds, if any.
    holds: NotRequired[list[str]]


class ScoreboardOut(TypedDict):
    ended: bool
    # It is over, but what phones did with no signal may still arrive.
    provisional: bool
    # What `score` is: xp, money or finds.
    rankBy: str
    players: list[StandingOut]
    teams: list[TeamStandingOut]


def show_scoreboard(game: Game) -> ScoreboardOut:
    return {
        "ended": game.over_since(timezone.now()) is not None,
        "provisional": game.is_provisional(timezone.now()),
        "rankBy": game.rank_by,
        "players": [_show_standing(one) for one in standings(game)],
        "teams": [_show_team(one) for one in team_standings(game)],
    }


def _show_team(one: TeamStanding) -> TeamStandingOut:
    team = one.team
    shown: TeamStandingOut = {
        "id": team.pk,
        "name": team.name,
        "color": team.color,
        "rank": one.rank,
        "score": one.score,
    }
    if one.holds:
        shown["holds"] = one.holds
    return shown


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


@gm_router.get("scoreboard", response=ScoreboardOut)
@needs(LOOK)
def get_scoreboard(request: GmRequest) -> ScoreboardOut:
    """Best first: by `score`, which `rankBy` names, then by `bagValue`. Equal players share a rank.

    A team's `score` is the XP or the finds that were won for it, also by players who have since left it,
    or else the money that its members have now. Its points are added to that.
    """
    return show_scoreboard(request.auth.game)


class TeamHistory(TypedDict):
    id: UUID
    name: str
    color: str
    # One for each of the times.
    scores: list[int]


class HistoryOut(TypedDict):
    times: list[datetime]
    teams: list[TeamHistory]


@gm_router.get("scoreboard/history", response=HistoryOut)
@needs(LOOK)
def get_score_history(request: GmRequest) -> HistoryOut:
    """The teams' scores at up to 201 times, the last of which is now or the end."""
    history = score_history(request.auth.game)
    return {
        "times": [at for at, _scores in history],
        "teams": [
            {
                "id": team.pk,
                "name": team.name,
                "color": team.color,
                "scores": [scores.get(str(team.pk), 0) for _at, scores in history],
            }
            for team in request.auth.game.teams.all()
        ],
    }


class Points(Body):
    amount: Whole
    reason: Text


class PointsLineOut(TypedDict):
    # Null for what a control point has earned so far.
    at: datetime | None
    amount: int
    reason: str
    by: str


@gm_router.post("teams/{uuid:team_id}/points", response=TeamStandingOut)
@needs(RUN)
def give_points(request: GmRequest, team_id: UUID, body: Points) -> TeamStandingOut:
    """A negative `amount` takes points. Answers with the team's standing."""
    team = request.auth.game.teams.get(pk=team_id)
    actions.award_points(team=team, by=request.auth.name, **body.given())
    return next(_show_team(one) for one in team_standings(request.auth.game) if one.team == team)


@gm_router.get("teams/{uuid:team_id}/points", response=Page[PointsLineOut])
@needs(LOOK)
def list_points(request: GmRequest, team_id: UUID, paging: Query[Paging]) -> Page[PointsLineOut]:
    """Where the team's points came from, newest first."""
    lines = lines_of(request.auth.game, request.auth.game.teams.get(pk=team_id))
    chosen = lines[paging.offset : paging.offset + paging.limit]
    return {
        "items": [
            {"at": one.at, "amount": one.amount, "reason": one.reason, "by": one.actor} for one in chosen
        ],
        "count": len(lines),
    }


# An open scoreboard is read again and again, over mobile data.
PLAYERS_ON_A_PHONE = 20


@player_router.get("scoreboard", response=ScoreboardOut)
def get_players_scoreboard(request: PlayerRequest) -> ScoreboardOut:
    """Every team, the best 20 players and the one who asks. 404 without `playersSeeScoreboard`."""
    player = request.auth
    if not player.game.players_see_scoreboard:
        raise Http404
    board = show_scoreboard(player.game)
    board["players"] = [
        one for at, one in enumerate(board["players"]) if at < PLAYERS_ON_A_PHONE or one["id"] == player.pk
    ]
    return board
