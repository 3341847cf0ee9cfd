from traders.models.deals import Deal
from traders.models.traders import DeliverTarget, Stock, Trader, traders_of, with_stock

__all__ = ["Deal", "DeliverTarget", "Stock", "Trader", "traders_of", "with_stock"]
