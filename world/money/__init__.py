"""Balances and the ledger."""
