from typing import NotRequired
from uuid import UUID

from django.http import Http404
from django.utils import timezone
from ninja import Router
from typing_extensions import TypedDict

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest, PlayerRequest
from world.models import Game
from world.scores.queries import Standing, standings, team_standings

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


@gm_router.get("scoreboard", response=ScoreboardOut)
@needs(LOOK)
def get_scoreboard(request: GmRequest) -> ScoreboardOut:
    """Best first: by `score`, which `rankBy` names, then by `bagValue`. Equal players share a rank.

    A team's `score` is the XP or the finds that were won for it, also by players who have since left it,
    or else the money that its members have now.
    """
    return show_scoreboard(request.auth.game)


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
