"""Where the apps report. They repeat whatever gets no 200, and send nothing else meanwhile."""

from threading import Lock
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from trackers import actions, queries
from trackers.rules import osmand, owntracks
from trackers.rules.points import Report
from world.access.rates import Bucket, Rate

# An app sends its buffer a point at a time, each after the last answer. The burst is five hours' worth.
REQUESTS = Rate(per_second=20, burst=2000)
# Only a GM can make a player, so a caller cannot make this grow.
_buckets: dict[UUID, Bucket] = {}
_guard = Lock()


@csrf_exempt
@never_cache
def from_osmand(request: HttpRequest) -> HttpResponse:
    report = osmand.read(request.META.get("QUERY_STRING", ""), request.body, timezone.now())
    # Empty, since Traccar Client may take a body for a command.
    return _take(report) or HttpResponse(content_type="text/plain")


@csrf_exempt
@never_cache
def from_owntracks(request: HttpRequest) -> HttpResponse:
    report = owntracks.read(request.headers.get("Authorization", ""), request.body, timezone.now())
    answer = _take(report) or HttpResponse("[]", content_type="application/json")
    if answer.status_code == 401:
        answer["WWW-Authenticate"] = 'Basic realm="Zonekeeper"'
    return answer


def _take(report: Report) -> HttpResponse | None:
    """An answer only if the app should keep its points. With a key that has ended, they are dropped."""
    if report.key is None:
        return None
    key = report.key.strip()
    if not queries.KEY.fullmatch(key):
        return HttpResponse("Enter the key from your PDA.", status=401, content_type="text/plain")
    if player := queries.player_with(key, timezone.now()):
        with _guard:
            if not _buckets.setdefault(player.pk, Bucket(REQUESTS)).take():
                return HttpResponse(status=429, headers={"Retry-After": "1"})
        actions.take_points(player=player, points=report.points)
    return None
