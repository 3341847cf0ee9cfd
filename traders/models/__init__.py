from traders.models.traders import DeliverTarget, Stock, Trader, traders_of, with_stock

__all__ = ["DeliverTarget", "Stock", "Trader", "traders_of", "with_stock"]
