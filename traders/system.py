from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from traders import audit, flaws, markers
from traders.actions import delivering, stock, trading
from traders.counter.system import COUNTER  # noqa: F401
from traders.handover_system import HANDOVERS  # noqa: F401
from traders.models import DeliverTarget, Stock, traders_of
from world.engine.objectives import ObjectiveKind
from world.engine.panels import Fields
from world.engine.systems import System


class TraderFields(TypedDict):
    hasTraders: bool


TRADERS = System(
    subject=markers.SUBJECT,
    things=markers.things,
    standing=markers.standing,
    gm_routers=(".api.gm.router",),
    player_routers=(".api.player.router",),
    console=".console.CONSOLE",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    pda=".pda.SHOP",
    game_fields=Fields(TraderFields, lambda game: {"hasTraders": traders_of(game).exists()}),
    # Only these can change `hasTraders`. An event about one trader has the subject "trader".
    sweeping_subjects=("traders",),
    objective_kinds=(
        ObjectiveKind(delivering.DELIVER, _("Deliver to a trader"), DeliverTarget, ("item", "trader")),
    ),
    event_labels={
        "traders.opened": _("The first trader is added"),
        "traders.gone": _("The last trader is deleted"),
        "trader.created": _("Trader added"),
        "trader.edited": _("Trader edited"),
        "trader.deleted": _("Trader deleted"),
        "trader.stocked": _("Stock set"),
        "trader.restocked": _("Restocked"),
        "trader.traded": _("Traded"),
        "bag.sold": _("Sold"),
        "bag.bought": _("Bought"),
        "bag.delivered": _("Delivered"),
    },
    flaws=flaws.endless_money,
    refusal_labels={trading.PRICE_CHANGED: _("The price had changed")},
    attempt_labels={trading.TRADE: _("Trade"), delivering.DELIVER: _("Deliver to a trader")},
    money_labels={
        trading.SALE: _("Sold to a trader"),
        trading.PURCHASE: _("Bought from a trader"),
        trading.HAGGLING: _("Haggling"),
    },
)

STOCK = System(
    subject="stock",
    model=Stock,
    settle=stock.settle,
    restart=stock.restart,
    related=("item", "trader"),
    invariants=(audit.stock_matches_history,),
    waiting=Q(left__lt=F("count"), restock_minutes__isnull=False),
)
