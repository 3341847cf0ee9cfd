"""Who is taking a point, given the teams that stand in it."""

from collections.abc import Set
from uuid import UUID


def capturer_among(sides: Set[UUID], owner: UUID | None, capturer: UUID | None) -> UUID | None:
    """An enemy only stops the progress. It is lost once its team has nobody left in the point."""
    if capturer in sides and capturer != owner:
        return capturer
    return next(iter(sides - {owner}), None) if len(sides) == 1 else None
