"""Transactions, consistent reads, and the fast paths past the ORM."""
