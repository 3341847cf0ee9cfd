"""Where and when artifacts were picked up, and how long they lay."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import median
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django import forms
from django.db import connection
from django.db.models import Case, CharField, Q, QuerySet, When
from django.db.models.functions import Cast, Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import floatformat
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from artifacts.models import Artifact, Pickup
from world.admin.forms import LocalTimeField
from world.admin.media import map_module
from world.admin.places import spawn_places
from world.db.seconds import Seconds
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


class Pickups(NamedTuple):
    """As columns, since a long game has hundreds of thousands."""

    # The artifact's id or, once that is deleted, its type's name.
    spawns: Sequence[str]
    is_deleted: Sequence[bool]
    latitudes: np.ndarray
    longitudes: np.ndarray
    appeared: np.ndarray
    won: np.ndarray


def read(pickups: QuerySet[Pickup]) -> Pickups:
    rows = pickups.values_list(
        Coalesce(Cast("artifact_id", CharField()), "type_name"),
        Case(When(artifact=None, then=1), default=0),
        "latitude",
        "longitude",
        Seconds("appeared_at"),
        Seconds(Coalesce("happened_at", "at")),
    )
    # The ORM would convert each value, one by one.
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        columns = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(Pickups._fields)
    return Pickups(columns[0], columns[1], *map(np.array, columns[2:]))


def heat(pickups: Pickups) -> list[list[float]]:
    cells = pickups.latitudes.round(4) + 1j * pickups.longitudes.round(4)
    places, counts = np.unique(cells, return_counts=True)
    return np.column_stack([places.real, places.imag, counts]).tolist()


def bars(seconds: np.ndarray) -> list[dict[str, Any]]:
    if not seconds.size:
        return []
    span = np.ptp(seconds) / 60
    step = 60 * next((one for one in BAR_MINUTES if span / one < MOST_BARS), span / MOST_BARS)
    first = datetime.fromtimestamp(seconds.min(), timezone.get_current_timezone())
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    indexes = ((seconds - midnight) // step).astype(int)
    counts = np.bincount(indexes - indexes.min()).tolist()
    return [
        {
            "at": datetime.fromtimestamp(midnight + index * step, UTC),
            "value": count,
            "percent": 100 * count // max(counts),
        }
        for index, count in enumerate(counts, indexes.min())
    ]


def lying_times(pickups: Pickups, artifacts: QuerySet[Artifact]) -> list[dict[str, Any]]:
    """Minutes from appearing to being picked up. Spawns that nobody found come first.

    Every pickup is in one row: those of deleted artifacts are gathered by type.
    """
    standing: dict[str, list[float]] = defaultdict(list)
    deleted: dict[str, list[float]] = defaultdict(list)
    lain = ((pickups.won - pickups.appeared).clip(min=0) / 60).tolist()
    for spawn, is_deleted, minutes in zip(pickups.spawns, pickups.is_deleted, lain, strict=True):
        (deleted if is_deleted else standing)[spawn].append(minutes)
    keys = artifacts.values_list(Cast("pk", CharField()), flat=True)
    rows: list[dict[str, Any]] = [
        *({"key": key, **_summary(standing[key])} for key in keys),
        *({"deleted": name, **_summary(deleted[name])} for name in sorted(deleted)),
    ]
    return sorted(rows, key=lambda row: -row.get("median", math.inf))


def _summary(minutes: list[float]) -> dict[str, Any]:
    if not minutes:
        return {"count": 0}
    return {"count": len(minutes), "median": median(minutes), "longest": max(minutes)}


def _in_words(rows: list[dict[str, Any]], artifacts: QuerySet[Artifact]) -> list[dict[str, Any]]:
    spawns = artifacts.in_bulk([row["key"] for row in rows if "key" in row])
    for row in rows:
        if "key" in row:
            row["spawn"] = spawns.get(UUID(row["key"]))
        if row["count"]:
            row["texts"] = [_span(row["median"]), _span(row["longest"])]
    return rows


def _span(minutes: float) -> str:
    seconds = round(minutes * 60)
    if seconds < 60:
        return _("%(seconds)d s") % {"seconds": seconds}
    return _("%(minutes)s min") % {"minutes": floatformat(minutes, 1)}


def analytics(request: HttpRequest, game: Game) -> HttpResponse:
    form = Filter(request.GET, game)
    chosen, artifacts = form.chosen()
    pickups = read(chosen)
    config = {"field": field_map(game), "neighbours": spawn_places(game), "heat": heat(pickups)}
    spawns = lying_times(pickups, artifacts)
    found, unfound = [row for row in spawns if row["count"]], [row for row in spawns if not row["count"]]
    return show(
        request,
        "artifacts/analytics.html",
        _("Analytics"),
        form=form,
        total=len(pickups.spawns),
        bars=bars(pickups.won),
        spawns=_in_words(unfound[:MOST_SPAWNS_LISTED] + found[:MOST_SPAWNS_LISTED], artifacts),
        unlisted_found=len(found[MOST_SPAWNS_LISTED:]),
        unlisted_pickups=sum(row["count"] for row in found[MOST_SPAWNS_LISTED:]),
        unlisted_unfound=len(unfound[MOST_SPAWNS_LISTED:]),
        money=flows(game) if has_money(game) else None,
        map_config=config,
        media=map_module("artifacts/heatmap.js"),
    )
