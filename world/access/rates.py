"""Token buckets, in memory: a limit must cost less than what it guards."""

from time import monotonic
from typing import NamedTuple


class Rate(NamedTuple):
    per_second: float
    burst: int


class Bucket:
    __slots__ = ("counted_at", "rate", "tokens")

    def __init__(self, rate: Rate) -> None:
        self.rate = rate
        self.tokens: float = rate.burst
        self.counted_at = monotonic()

    def take(self) -> bool:
        now = monotonic()
        self.tokens = min(self.rate.burst, self.tokens + (now - self.counted_at) * self.rate.per_second)
        self.counted_at = now
        if self.tokens < 1:
            return False
        self.tokens -= 1
        return True
