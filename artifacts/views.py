"""Where and when artifacts were picked up, and how long they lay."""

import math
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models import Artifact, Pickup
from world.admin.forms import LocalTimeField
from world.admin.media import map_module
from world.admin.places import spawn_places
from world.models import Game
from world.money.queries import flows, has_money
from world.surfaces.field_map import field_map
from world.surfaces.views import show

MOST_BARS = 48
BAR_MINUTES = (1, 5, 15, 30, 60, 180, 360, 1440, 10080)
# Of those that were found, and again of those that were not.
MOST_SPAWNS_LISTED = 300


class Filter(forms.Form):
    type = forms.ChoiceField(label=_("Type"), required=False)
    since = LocalTimeField(label=_("From"), required=False)
    until = LocalTimeField(label=_("Until"), required=False)

    def __init__(self, data: Any, game: Game) -> None:
        super().__init__(data)
        self.pickups = Pickup.objects.filter(game=game)
        self.artifacts = Artifact.objects.filter(game=game).select_related("type")
        names = {*self.pickups.values_list("type_name", flat=True).distinct()}
        names |= {*self.artifacts.values_list("type__name", flat=True).distinct()}
        field: Any = self.fields["type"]
        field.choices = [("", _("All")), *((name, name) for name in sorted(names))]

    def chosen(self) -> tuple[QuerySet[Pickup], QuerySet[Artifact]]:
        given = self.cleaned_data if self.is_valid() else {}
        lookups = {"type": "type_name", "since": "at__gte", "until": "at__lt"}
        pickups = self.pickups.filter(**{lookups[name]: value for name, value in given.items() if value})
        if not given.get("type"):
            return pickups, self.artifacts
        # A place in a pool may have yielded the type, and be another now.
        yielded = Q(pk__in=pickups.values("artifact_id"))
        return pickups, self.artifacts.filter(yielded | Q(type__name=given["type"]))


def bars(moments: list[datetime]) -> list[dict[str, Any]]:
    if not moments:
        return []
    span = (max(moments) - min(moments)) / timedelta(minutes=1)
    step = timedelta(minutes=next((one for one in BAR_MINUTES if span / one < MOST_BARS), span / MOST_BARS))
    midnight = timezone.localtime(min(moments)).replace(hour=0, minute=0, second=0, microsecond=0)
    origin = datetime.fromtimestamp(midnight.timestamp(), moments[0].tzinfo)
    counts = Counter((moment - origin) // step for moment in moments)
    return [
        {
            "at": origin + index * step,
            "value": counts[index],
            "percent": 100 * counts[index] // max(counts.values()),
        }
        for index in range(min(counts), max(counts) + 1)
    ]


def lying_times(pickups: list[Any], artifacts: QuerySet[Artifact]) -> list[dict[str, Any]]:
    """Minutes from appearing to being picked up. Spawns that nobody found come first.

    Every pickup is in one row: those of deleted artifacts are gathered by type.
    """
    minutes: dict[Any, list[float]] = defaultdict(list)
    for pickup in pickups:
        lain = max((pickup.won_at - pickup.appeared_at) / timedelta(minutes=1), 0)
        minutes[pickup.artifact_id or pickup.type_name].append(lain)
    deleted = sorted({pickup.type_name for pickup in pickups if pickup.artifact_id is None})
    rows: list[dict[str, Any]] = [
        *({"spawn": spawn, **_summary(minutes[spawn.pk])} for spawn in artifacts),
        *({"deleted": name, **_summary(minutes[name])} for name in deleted),
    ]
    return sorted(rows, key=lambda row: -row.get("median", math.inf))


def _summary(minutes: list[float]) -> dict[str, Any]:
    if not minutes:
        return {"count": 0}
    middle, longest = median(minutes), max(minutes)
    return {
        "count": len(minutes),
        "median": middle,
        "longest": longest,
        "texts": [_span(middle), _span(longest)],
    }


def _span(minutes: float) -> str:
    seconds = round(minutes * 60)
    if seconds < 60:
        return _("%(seconds)d s") % {"seconds": seconds}
    return _("%(minutes)s min") % {"minutes": floatformat(minutes, 1)}


def analytics(request: HttpRequest, game: Game) -> HttpResponse:
    form = Filter(request.GET, game)
    chosen, artifacts = form.chosen()
    # An instance for each would be most of the page's time.
    columns = ("artifact_id", "type_name", "latitude", "longitude", "appeared_at", "won_at")
    pickups = list(chosen.annotate(won_at=Coalesce("happened_at", "at")).values_list(*columns, named=True))
    heat = Counter((round(pickup.latitude, 4), round(pickup.longitude, 4)) for pickup in pickups)
    config = {
        "field": field_map(game),
        "neighbours": spawn_places(game),
        "heat": [[*place, count] for place, count in heat.items()],
    }
    spawns = lying_times(pickups, artifacts)
    found, unfound = [row for row in spawns if row["count"]], [row for row in spawns if not row["count"]]
    return show(
        request,
        "artifacts/analytics.html",
        _("Analytics"),
        form=form,
        total=len(pickups),
        bars=bars([pickup.won_at for pickup in pickups]),
        spawns=unfound[:MOST_SPAWNS_LISTED] + found[:MOST_SPAWNS_LISTED],
        unlisted_found=len(found[MOST_SPAWNS_LISTED:]),
        unlisted_pickups=sum(row["count"] for row in found[MOST_SPAWNS_LISTED:]),
        unlisted_unfound=len(unfound[MOST_SPAWNS_LISTED:]),
        money=flows(game) if has_money(game) else None,
        map_config=config,
        media=map_module("artifacts/heatmap.js"),
    )
