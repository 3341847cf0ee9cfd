"""The traders' shelves, against the history of what was put on them and bought."""

from collections.abc import Iterator

from traders.models import Stock
from world.models import Game

FILLINGS = ("trader.stocked", "trader.restocked")


def stock_matches_history(game: Game) -> Iterator[str]:
    # A shelf that came in a whole game's file starts full, with no event.
    told: dict[int, int | None] = {}
    for event in (
        game.events_since_reset.filter(kind__in=[*FILLINGS, "bag.bought"]).order_by("number").iterator()
    ):
        line_id = event.data["stock"]
        if event.kind in FILLINGS:
            told[line_id] = event.data["left"]
        elif (left := told.get(line_id, event.data["full"])) is not None:
            told[line_id] = left - 1
            if left < 1:
                yield f"Event {event.number} takes the stock of {event.label} below zero."
    for line in Stock.objects.filter(game=game).select_related("item", "trader"):
        if line.left != (left := told.get(line.pk, line.count)):
            yield f"{line} has {line.left} left, but the history leaves {left}."
