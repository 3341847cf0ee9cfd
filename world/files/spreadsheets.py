"""Keeps users' text from becoming a formula in a spreadsheet."""

from typing import TypeVar

Cell = TypeVar("Cell")

# The apostrophe is among them, so that a reader can always take exactly one off again.
RISKY_STARTS = ("=", "+", "-", "@", "'", "\t", "\r")


def guard(cell: Cell) -> Cell | str:
    """Only text is changed: pass numbers as numbers."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(RISKY_STARTS) else cell
