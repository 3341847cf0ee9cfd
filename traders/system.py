from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from traders import audit, flaws, markers, snapshot
from traders.actions import dealing, delivering, handovers, stock, trading
from traders.models import DeliverTarget, Stock, traders_of
from traders.models.deals import Deal
from traders.snapshot import HandoverFields, TraderFields
from world.actions.signals import change_undone
from world.engine.flaws import ask_flaws
from world.engine.history import NothingTwice
from world.engine.objectives import ObjectiveKind
from world.engine.panels import Fields
from world.engine.systems import System
from world.games.signals import row_reset
from world.lives.signals import player_died, player_wounded
from world.players.signals import access_ended

TRADERS = System(
    subject=markers.SUBJECT,
    receivers=(ask_flaws.calls(flaws.endless_money),),
    things=markers.things,
    standing=markers.standing,
    gm_routers=(".api.gm.router",),
    player_routers=(".api.player.router",),
    console=".surfaces.CONSOLE",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    pda=".surfaces.SHOP_PDA",
    game_fields=Fields(TraderFields, lambda game: {"hasTraders": traders_of(game).exists()}),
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
    receivers=(row_reset.calls(stock.restart), change_undone.calls(stock.follow_undo)),
    model=Stock,
    settle=stock.settle,
    related=("item", "trader"),
    invariants=(audit.stock_matches_history,),
    waiting=Q(left__lt=F("count"), restock_minutes__isnull=False),
)

HANDOVERS = System(
    receivers=(
        access_ended.calls(handovers.cancel_all),
        player_died.calls(handovers.cancel_all),
        player_wounded.calls(handovers.cancel_all),
    ),
    player_routers=(".api.handovers.router",),
    pda=".surfaces.HANDOVER_PDA",
    game_fields=Fields(HandoverFields, lambda game: {"handovers": game.handovers}),
    event_labels={
        "handover.offered": _("Hand-over offered"),
        "handover.cancelled": _("Hand-over cancelled"),
        "handover.given": _("Handed over"),
        "handover.taken": _("Hand-over accepted"),
    },
    attempt_labels={handovers.HANDOVER: _("Accept a hand-over")},
    money_labels={handovers.HANDOVER: _("Hand-over")},
)

COUNTER = System(
    subject="deal",
    receivers=(
        access_ended.calls(dealing.withdraw_open),
        player_died.calls(dealing.withdraw_open),
        player_wounded.calls(dealing.withdraw_open),
    ),
    model=Deal,
    settle=dealing.settle,
    related=("player",),
    roles=(snapshot.ROLE,),
    gm_routers=(".api.counter.gm_router",),
    player_routers=(".api.counter.player_router",),
    pages=".surfaces.PAGES",
    pda=".surfaces.COUNTER_PDA",
    game_fields=snapshot.OF_GAME,
    event_labels={
        "deal.offered": _("Deal offered"),
        "deal.done": _("Deal made"),
        "deal.declined": _("Offer declined"),
        "deal.withdrawn": _("Offer withdrawn"),
        "deal.lapsed": _("Offer lapsed"),
        "deal.failed": _("Deal fell through"),
    },
    invariants=(NothingTwice({"deal.done": ()}),),
    waiting=Q(state=Deal.State.OPEN),
)
