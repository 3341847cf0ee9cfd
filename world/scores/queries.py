"""Who is ahead. The scoreboard, its spreadsheet and each player's result all come from here."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Sum
from django.db.models.functions import Coalesce

from world.models import BagEntry, Game, Team


@dataclass(frozen=True)
class Standing:
    player_id: UUID
    name: str
    rank: int
    score: int
    bag_value: int
    team_id: UUID | None = None
    xp: int = 0


@dataclass(frozen=True)
class TeamStanding:
    team: Team
    rank: int
    score: int


def standings(game: Game) -> list[Standing]:
    """By score, then by the finds in the bag. Equal players share a rank, and the next ranks are skipped."""
    bags = BagEntry.objects.filter(player__game=game, found=True).values_list("player_id")
    values: dict[UUID, int] = dict(bags.annotate(Sum("item__value")))
    scores = _player_scores(game)
    players = game.players.order_by("name", "pk").values_list("pk", "name", "team_id", "xp")
    merits = [
        ((scores.get(pk, 0), values.get(pk, 0)), pk, name, team_id, xp) for pk, name, team_id, xp in players
    ]
    merits.sort(key=lambda row: row[0], reverse=True)
    ranks: dict[tuple[int, int], int] = {}
    return [
        Standing(pk, name, ranks.setdefault(merit, place), *merit, team_id, xp)
        for place, (merit, pk, name, team_id, xp) in enumerate(merits, 1)
    ]


def team_standings(game: Game) -> list[TeamStanding]:
    """Equal teams share a rank."""
    scores = _team_scores(game)
    counted = game.teams.annotate(given=Sum("points_lines__amount", default=0)).order_by("name")
    teams = [(team, scores.get(team.pk, 0) + team.given) for team in counted]
    teams.sort(key=lambda row: row[1], reverse=True)
    ranks: dict[int, int] = {}
    return [
        TeamStanding(team, ranks.setdefault(score, place), score)
        for place, (team, score) in enumerate(teams, 1)
    ]


def _player_scores(game: Game) -> dict[UUID, int]:
    if game.rank_by == Game.Ranking.FINDS:
        return _value_of_finds(game, "player_id")
    return dict(game.players.values_list("pk", "money" if game.rank_by == Game.Ranking.MONEY else "xp"))


def _team_scores(game: Game) -> dict[UUID, int]:
    """XP and finds stay with the team that they were won for. Money goes where its owner goes."""
    if game.rank_by == Game.Ranking.FINDS:
        return _value_of_finds(game, "team_id")
    score = Sum("players__money" if game.rank_by == Game.Ranking.MONEY else "xp_tallies__xp", default=0)
    return dict(game.teams.values_list("pk").annotate(score=score))


def _value_of_finds(game: Game, whose: str) -> dict[UUID, int]:
    return dict(game.finds.values_list(whose).annotate(total=Sum(Coalesce("item__value", "value"))))
