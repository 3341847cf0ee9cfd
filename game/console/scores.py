"""The scoreboard, also as a spreadsheet."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from world.access.roles import LOOK, needs
from world.engine.systems import ScoreColumn, declared
from world.models import Game
from world.money.queries import has_money
from world.quests.models import QuestRun
from world.scores.queries import lines_of, standings, team_standings
from world.surfaces.views import game_page, show, spreadsheet


def _quests_done(game: Game) -> dict[UUID, int]:
    return dict(
        QuestRun.objects.filter(player__game=game).values_list("player_id").annotate(Sum("completions"))
    )


def _balances(game: Game) -> dict[UUID, int]:
    return dict(game.players.values_list("pk", "money"))


def _xp(game: Game) -> dict[UUID, int]:
    return dict(game.players.values_list("pk", "xp"))


COLUMNS = (
    ScoreColumn(_("XP"), _xp, lambda game: game.rank_by != Game.Ranking.XP),
    ScoreColumn(_("Money"), _balances, lambda game: game.rank_by != Game.Ranking.MONEY and has_money(game)),
    *(column for system in declared() for column in system.scores),
    ScoreColumn(_("Quests"), _quests_done),
)


def _columns(game: Game) -> list[ScoreColumn]:
    return [column for column in COLUMNS if column.applies(game)]


def _headings(game: Game) -> list[Any]:
    team = [_("Team")] if game.teams.exists() else []
    return [
        _("Rank"),
        _("Player"),
        *team,
        game.get_rank_by_display(),
        _("Bag value"),
        *(column.heading for column in _columns(game)),
    ]


def score_rows(game: Game) -> list[list[Any]]:
    counts = [column.count(game) for column in _columns(game)]
    teams: dict[UUID | None, str] = dict(game.teams.values_list("pk", "name"))
    return [
        [
            one.rank,
            one.name,
            *([teams.get(one.team_id, "")] if teams else []),
            one.score,
            one.bag_value,
            *(count.get(one.player_id, 0) for count in counts),
        ]
        for one in standings(game)
    ]


def _table(game: Game) -> dict[str, Any]:
    now = timezone.now()
    ended_at = game.over_since(now)
    return {
        "game": game,
        "now": now,
        "ended_at": ended_at,
        "provisional_until": ended_at + timedelta(minutes=game.late_minutes)
        if ended_at and game.is_provisional(now)
        else None,
        "headings": _headings(game),
        "rows": score_rows(game),
        "teams": team_standings(game),
    }


@game_page
@needs(LOOK)
def scoreboard(request: HttpRequest, game: Game) -> HttpResponse:
    return show(request, "console/scoreboard.html", _("Scoreboard"), **_table(game), lines=lines_of(game))


@game_page
@needs(LOOK)
def results(request: HttpRequest, game: Game) -> HttpResponse:
    return show(request, "console/results.html", _("Results"), **_table(game))


@game_page
@needs(LOOK)
def projector(request: HttpRequest, game: Game) -> HttpResponse:
    return show(request, "console/projector.html", _("Scoreboard"), game=game)


@game_page
@needs(LOOK)
def scores_csv(request: HttpRequest, game: Game) -> HttpResponse:
    if "teams" in request.GET:
        rows = ([one.rank, one.team.name, one.score] for one in team_standings(game))
        return spreadsheet(
            f"{game.slug}-team-scores.csv", (_("Rank"), _("Team"), game.get_rank_by_display()), rows
        )
    return spreadsheet(f"{game.slug}-scores.csv", _headings(game), score_rows(game))
