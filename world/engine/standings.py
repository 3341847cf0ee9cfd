"""Who is ahead. The scoreboard, its spreadsheet and each player's result all come from here."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Sum

from world.models import BagEntry, Game, Team


@dataclass(frozen=True)
class Standing:
    player_id: UUID
    name: str
    rank: int
    score: int
    bag_value: int
    team_id: UUID | None = None


@dataclass(frozen=True)
class TeamStanding:
    team: Team
    rank: int
    score: int


def standings(game: Game) -> list[Standing]:
    """By XP, then by what the bag is worth. Equal players share a rank, and the next ranks are skipped."""
    bags = BagEntry.objects.filter(player__game=game).values_list("player_id").annotate(Sum("item__value"))
    values: dict[UUID, int] = dict(bags)
    players = game.players.order_by("name", "pk").values_list("pk", "name", "xp", "team_id")
    merits = [((xp, values.get(pk, 0)), pk, name, team_id) for pk, name, xp, team_id in players]
    merits.sort(key=lambda row: row[0], reverse=True)
    ranks: dict[tuple[int, int], int] = {}
    return [
        Standing(pk, name, ranks.setdefault(merit, place), *merit, team_id)
        for place, (merit, pk, name, team_id) in enumerate(merits, 1)
    ]


def team_standings(game: Game) -> list[TeamStanding]:
    """By the XP that was won for them, wherever its winners are now. Equal teams share a rank."""
    teams = game.teams.annotate(score=Sum("points__xp", default=0)).order_by("-score", "name")
    ranks: dict[int, int] = {}
    return [
        TeamStanding(team, ranks.setdefault(team.score, place), team.score)
        for place, team in enumerate(teams, 1)
    ]
