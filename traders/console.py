from collections.abc import Iterator

from django.db.models import QuerySet

from traders.markers import SUBJECT
from traders.models import Trader, with_stock
from world.surfaces.console import Console, Layer, Row, row


def _rows(traders: QuerySet[Trader]) -> Iterator[Row]:
    for one in with_stock(traders):
        stock = [
            {"item": line.item.name, "price": line.price, "left": line.left, "count": line.count}
            for line in one.stock.all()
        ]
        yield row(one, caption=one.name, teamIds=one.team_ids, buyPercent=one.buy_percent, stock=stock)


CONSOLE = Console(
    layers=(Layer(SUBJECT, Trader, _rows),),
    scripts=("traders/console.js",),
    # A basket is one line in the feed, however much is in it.
    unlisted_events=("traders.opened", "traders.gone", "trader.stocked", "bag.sold", "bag.bought"),
    event_details={"trader.restocked": lambda event: f"{event.data['item']} ({event.label})"},
)
