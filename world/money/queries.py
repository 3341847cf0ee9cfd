"""Whether a game has money, and where it comes from and goes."""

from dataclasses import dataclass

from django.db.models import Q, Sum

from world.engine.systems import labels
from world.models import Game
from world.money.signals import ask_uses_money


def label_of(source: str) -> str:
    return str(labels("money_labels").get(source, source))


def has_money(game: Game) -> bool:
    return (
        bool(game.starting_money or game.currency_name)
        or game.rank_by == Game.Ranking.MONEY
        or game.ledger.exists()
        or any(ask_uses_money.send(game))
    )


@dataclass(frozen=True)
class Flows:
    """Each list has labels with amounts, the largest first."""

    came: list[tuple[str, int]]
    went: list[tuple[str, int]]
    passed: list[tuple[str, int]]
    held: int
    left_with_deleted: int


def flows(game: Game) -> Flows:
    def by_source(chosen: Q) -> list[tuple[str, int]]:
        sums = game.ledger.filter(chosen).values_list("source").annotate(Sum("amount"))
        return sorted(((label_of(source), abs(total)) for source, total in sums), key=lambda row: -row[1])

    present = Q(player_id__in=game.players.values("pk"))
    return Flows(
        by_source(Q(between_players=False, amount__gt=0)),
        by_source(Q(between_players=False, amount__lt=0)),
        by_source(Q(between_players=True, amount__gt=0)),
        **game.ledger.aggregate(
            held=Sum("amount", filter=present, default=0),
            left_with_deleted=Sum("amount", filter=~present, default=0),
        ),
    )
