from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from traders import snapshot
from traders.markers import SUBJECT
from traders.models import Trader, with_stock
from traders.views import counter
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.options import Option
from world.surfaces.pages import Page, Pages
from world.surfaces.pda import Pda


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

SHOP_PDA = Pda(
    scripts=("traders/pda.js",),
    styles=("traders/pda.css",),
    when=("hasTraders",),
    # Only these can change `hasTraders`. An event about one trader has the subject "trader".
    sweeping_subjects=("traders",),
)
HANDOVER_PDA = Pda(
    scripts=("traders/taking.js",), styles=("traders/pda.css",), when=("hasTraders", "handovers")
)

PAGES = Pages(
    options=(
        Option(
            "traders",
            _("Traders"),
            _("Places, or people, that buy and sell items."),
            models=("traders.Trader",),
            brings=("money",),
        ),
    ),
    admin=(Page("counter/", counter, "counter"),),
)
COUNTER_PDA = Pda(
    scripts=("traders/offer.js",),
    when=("hasTraders", "hasCounter"),
    player_fields=snapshot.OF_PLAYER,
    # They change `hasCounter`.
    sweeping_subjects=("crew",),
)
