from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from traders.models import Stock, Trader
from world.geo.fixes import Fix, require_in_reach
from world.models import ForTeams

REACH_METERS = 20


class _Ranges(NamedTuple):
    pickup_radius_meters: int = REACH_METERS
    # A trader is on the map, so a refusal may always say how far it is.
    detection_radius_meters: int = 40_000_000


def require_near(trader: Trader, fix: Fix) -> None:
    require_in_reach(_Ranges(), fix, trader.place)


def profit_warnings(trader: Trader, traders: Sequence[Trader]) -> list[str]:
    """Where a player gains by buying and selling back, with this trader at either end.

    `traders` are all of the game's, with their stock.
    """
    found = []
    for seller in traders:
        buyers = [one for one in traders if trader in (seller, one) and share_players(seller, one)]
        if best := max(buyers, key=lambda one: (one.buy_percent, one == seller), default=None):
            cheap = (line for line in seller.stock.all() if line.price < best.pays_for(line.item))
            found += [_warning(seller, line, best) for line in cheap if line.count != 0]
    return found


def share_players(one: ForTeams, other: ForTeams) -> bool:
    return not (one.team_ids and other.team_ids) or bool(set(one.team_ids) & set(other.team_ids))


def _warning(seller: Trader, line: Stock, buyer: Trader) -> str:
    return _(
        "Players can buy %(item)s from %(seller)s for %(price)d and sell it to %(buyer)s for %(pays)d, "
        "at a profit."
    ) % {
        "item": line.item,
        "seller": seller,
        "price": line.price,
        "buyer": buyer,
        "pays": buyer.pays_for(line.item),
    }
