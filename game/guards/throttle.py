"""API requests a second. Counted by player and never by address, which a whole event may share."""

from threading import Lock
from typing import Any
from uuid import UUID

from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from ninja.throttling import BaseThrottle

from world.access.rates import Bucket, Rate
from world.api.errors import failure

PLAYER_REQUESTS = Rate(per_second=50, burst=600)


class PlayerThrottle(BaseThrottle):
    def __init__(self) -> None:
        # Only a GM can make a player, so a caller cannot make this grow.
        self._buckets: dict[UUID, Bucket] = {}
        self._lock = Lock()

    def allow_request(self, request: Any) -> bool:
        with self._lock:
            if request.auth.pk not in self._buckets:
                self._buckets[request.auth.pk] = Bucket(PLAYER_REQUESTS)
            return self._buckets[request.auth.pk].take()


def slow_down(request: HttpRequest, error: Any) -> JsonResponse:
    answer = failure(429, "RATE_LIMITED", _("Too many requests. Try again in a second."))
    answer["Retry-After"] = "1"
    return answer
