from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum

from world.geo.fixes import BadFix


class Code(StrEnum):
    TOO_FAR = "TOO_FAR"
    POOR_FIX = "POOR_FIX"
    BEING_EXTRACTED = "BEING_EXTRACTED"
    NOT_AVAILABLE = "NOT_AVAILABLE"
    TOO_EARLY = "TOO_EARLY"
    INVENTORY_FULL = "INVENTORY_FULL"
    NOT_IN_ROOM = "NOT_IN_ROOM"
    NO_COLLECTIBLES = "NO_COLLECTIBLES"
    NO_SUCH_COLLECTIBLE = "NO_SUCH_COLLECTIBLE"
    COOLDOWN = "COOLDOWN"
    WRONG_CODE = "WRONG_CODE"
    PAUSED = "PAUSED"
    CEASE_FIRE = "CEASE_FIRE"
    NOT_STARTED = "NOT_STARTED"
    NOT_BRIEFED = "NOT_BRIEFED"
    GAME_OVER = "GAME_OVER"
    NOT_ENOUGH_MONEY = "NOT_ENOUGH_MONEY"


class Refusal(Exception):
    """The rules say no, and the action is undone. The message is for the player, in plain words.

    A system may use a code of its own, which it names in its `refusal_labels`.
    """

    def __init__(self, code: str, message: str, *, waits: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        # Only of what was sent late: it may yet count, so the phone keeps it and sends it again.
        self.waits = waits


class AccessEnded(Exception):
    """The player's link was revoked or replaced after they had shown it."""


@contextmanager
def refusing_bad_fixes() -> Iterator[None]:
    try:
        yield
    except BadFix as bad:
        raise Refusal(*bad.args) from None
