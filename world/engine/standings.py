"""Who is ahead. The scoreboard, its spreadsheet and each player's result all come from here."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Sum

from world.models import BagEntry, Game


@dataclass(frozen=True)
class Standing:
    player_id: UUID
    name: str
    rank: int
    score: int
    bag_value: int


def standings(game: Game) -> list[Standing]:
    """By XP, then by what the bag is worth. Equal players share a rank, and the next ranks are skipped."""
    bags = BagEntry.objects.filter(player__game=game).values_list("player_id").annotate(Sum("item__value"))
    values: dict[UUID, int] = dict(bags)
    players = game.players.order_by("name", "pk").values_list("pk", "name", "xp")
    merits = [((xp, values.get(pk, 0)), pk, name) for pk, name, xp in players]
    merits.sort(key=lambda row: row[0], reverse=True)
    ranks: dict[tuple[int, int], int] = {}
    return [
        Standing(pk, name, ranks.setdefault(merit, place), *merit)
        for place, (merit, pk, name) in enumerate(merits, 1)
    ]
