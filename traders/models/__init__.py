from traders.models.deals import Deal
from traders.models.handovers import Handover
from traders.models.traders import DeliverTarget, Stock, Trader, traders_of, with_stock

__all__ = ["Deal", "DeliverTarget", "Handover", "Stock", "Trader", "traders_of", "with_stock"]
