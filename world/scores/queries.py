"""Who is ahead. The scoreboard, its spreadsheet and each player's result all come from here."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, FilteredRelation, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from world.models import BagEntry, Game, Team
from world.scores.models import Holding, PointsLine

IS_HELD = Q(holdings__since__isnull=False)
TERMS = ("since", "per_minute", "remainder")
MOST_TIMES = 200
# The scores were the same this long before they were noted to differ.
NOTED_EVERY = timedelta(seconds=20)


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
    # The names of what it holds now.
    holds: list[str]


class Line(NamedTuple):
    # None for what a holding has earned so far.
    at: datetime | None
    team: Team
    amount: int
    reason: str
    actor: str = ""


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
    # In one statement, or a capture in between would count twice or not at all.
    given = PointsLine.objects.filter(team=OuterRef("pk")).values("team").annotate(sum=Sum("amount"))
    counted: Any = game.teams.annotate(
        given=Subquery(given.values("sum")), held=FilteredRelation("holdings", condition=IS_HELD)
    )
    totals: dict[Team, int] = {}
    holds = defaultdict(list)
    for team in counted.annotate(**{name: F(f"held__{name}") for name in TERMS}, what=F("held__name")):
        totals.setdefault(team, scores.get(team.pk, 0) + (team.given or 0))
        if team.since:
            held = Holding(**{name: getattr(team, name) for name in TERMS})
            totals[team] += held.earned(game.timer_clock(timezone.now()))[0]
            holds[team].append(team.what)
    teams = list(totals.items())
    teams.sort(key=lambda row: row[1], reverse=True)
    ranks: dict[int, int] = {}
    return [
        TeamStanding(team, ranks.setdefault(score, place), score, sorted(holds[team]))
        for place, (team, score) in enumerate(teams, 1)
    ]


def held_in(game: Game) -> QuerySet[Holding]:
    return Holding.objects.filter(game=game, since__isnull=False).select_related("team")


def holders(game: Game) -> dict[str, UUID]:
    """By the key that `set_holder` was given."""
    return dict(held_in(game).values_list("key", "team_id"))


def lines_of(game: Game, team: Team | None = None) -> list[Line]:
    """Where every point came from, newest first."""
    whose, until = Q(team=team) if team else Q(team__game=game), game.timer_clock(timezone.now())
    earning = (Line(None, one.team, one.earned(until)[0], one.name) for one in held_in(game).filter(whose))
    booked = PointsLine.objects.filter(whose).select_related("team").order_by("-pk")
    return [
        *(line for line in earning if line.amount),
        *(Line(one.at, one.team, one.amount, one.reason, one.actor) for one in booked),
    ]


def score_history(game: Game) -> list[tuple[datetime, dict[str, int]]]:
    """Oldest first, from nothing to now. A team that is left out has 0."""
    now, noted = timezone.now(), list(game.past_scores.order_by("pk").values_list("at", "scores"))
    present = {str(one.team.pk): one.score for one in team_standings(game)}
    history: list[tuple[datetime, dict[str, int]]] = []
    for at, scores in [*noted, (game.over_since(now) or now, present)]:
        if not history or at - history[-1][0] > 2 * NOTED_EVERY:
            history.append((at - NOTED_EVERY, history[-1][1] if history else {}))
        history.append((at, scores))
    return [*history[: -1 : len(history) // MOST_TIMES + 1], history[-1]]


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
