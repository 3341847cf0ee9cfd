"""The balances, against the ledger."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db.models import Sum

from world.engine.history import in_flat_memory
from world.models import Game


def money_is_its_ledger(game: Game) -> Iterator[str]:
    sums: Counter[UUID] = Counter()
    balances: Counter[UUID] = Counter()
    columns = ("pk", "player_id", "player_name", "amount", "balance")
    for line, player_id, name, amount, balance in in_flat_memory(game.ledger.order_by("pk"), *columns):
        sums[player_id] += amount
        if balance != (due := balances[player_id] + amount):
            yield f"Ledger line {line} leaves {name} with {balance}, not {due}."
        if sums[player_id] < 0:
            yield f"Ledger line {line} takes {name} below zero."
        balances[player_id] = balance
    for pk, name, money in game.players.values_list("pk", "name", "money"):
        if money != sums[pk]:
            yield f"{name} has {money} money, but their ledger adds up to {sums[pk]}."


def transfers_cancel_out(game: Game) -> Iterator[str]:
    for source, total in (
        game.ledger.filter(between_players=True).values_list("source").annotate(Sum("amount"))
    ):
        if total:
            yield f"What players passed to each other ({source}) adds up to {total}, not 0."
