"""Kinds of item, and what is in the bags."""
