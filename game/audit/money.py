"""The balances, against the ledger."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db.models import Sum

from world.models import Game


def money_is_its_ledger(game: Game) -> Iterator[str]:
    sums: Counter[UUID] = Counter()
    balances: Counter[UUID] = Counter()
    for line in game.ledger.order_by("pk").iterator():
        sums[line.player_id] += line.amount
        if line.balance != (due := balances[line.player_id] + line.amount):
            yield f"Ledger line {line.pk} leaves {line.player_name} with {line.balance}, not {due}."
        if sums[line.player_id] < 0:
            yield f"Ledger line {line.pk} takes {line.player_name} below zero."
        balances[line.player_id] = line.balance
    for pk, name, money in game.players.values_list("pk", "name", "money"):
        if money != sums[pk]:
            yield f"{name} has {money} money, but their ledger adds up to {sums[pk]}."


def transfers_cancel_out(game: Game) -> Iterator[str]:
    for source, total in (
        game.ledger.filter(between_players=True).values_list("source").annotate(Sum("amount"))
    ):
        if total:
            yield f"What players passed to each other ({source}) adds up to {total}, not 0."
