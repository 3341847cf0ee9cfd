"""What a player sees of an artifact."""

from collections.abc import Collection, Iterator
from typing import Any, NotRequired
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext_noop
from typing_extensions import TypedDict

from artifacts.models import Artifact, Emission, State
from artifacts.rules import CIRCLE_METERS, ON_FIELD
from world.db.compiled import compiled
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector
from world.models import Game

SUBJECT = "artifact"

_SOMEONE_EXTRACTING = gettext_noop("Someone extracting...")
# Colour, tooltip of the circle, tooltip of the exact spot.
_LOOKS: dict[str, tuple[str, str, str]] = {
    State.HIDDEN: ("green", gettext_noop("Artifact nearby (50m)"), gettext_noop("Artifact detected")),
    State.EXTRACTING: ("yellow", _SOMEONE_EXTRACTING, _SOMEONE_EXTRACTING),
}
_COLUMNS = (
    *("id", "type_id", "type__name", "state", "marker_id"),
    *("latitude", "longitude", "circle_latitude", "circle_longitude"),
    *("game__offline_pickups", "team_ids"),
)


class Spot(TypedDict):
    latitude: float
    longitude: float


class ArtifactFields(TypedDict):
    # Only in a game with `offlinePickups`.
    spot: NotRequired[Spot]


def _shown(rows: QuerySet[Artifact]) -> QuerySet[Artifact, Any]:
    return rows.filter(state__in=[*ON_FIELD, State.RESPAWNING]).values_list(*_COLUMNS)


@compiled
def _shown_among(ids: list[UUID]) -> QuerySet[Artifact, Any]:
    return _shown(Artifact.objects.filter(pk__in=ids))


def things(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    rows = (
        _shown(Artifact.objects.filter(game_id=game_id)) if ids is None else _shown_among([*map(UUID, ids)])
    )
    for *row, gives_spots, team_ids in rows:
        pk, type_id, name, state, marker_id, latitude, longitude, circle_latitude, circle_longitude = row
        key, teams = (SUBJECT, str(pk)), frozenset(team_ids)
        if state == State.RESPAWNING:
            yield Thing(key, type_id, teams=teams)
            continue
        color, circle_tooltip, spot_tooltip = _LOOKS[state]
        shared = {"id": marker_id, "kind": "artifact", "name": name, "state": state, "color": color}
        if gives_spots:
            shared["spot"] = Spot(latitude=latitude, longitude=longitude)
        spot = {"latitude": latitude, "longitude": longitude, "radiusMeters": 0, "tooltip": spot_tooltip}
        circle = {
            "latitude": round(circle_latitude, 6),
            "longitude": round(circle_longitude, 6),
            "radiusMeters": CIRCLE_METERS,
            "tooltip": circle_tooltip,
        }
        vector = to_vector(Place(latitude, longitude))
        yield Thing(
            key, type_id, vector, near=Marker(shared | spot), far=Marker(shared | circle), teams=teams
        )


def standing(game_id: int) -> Iterator[tuple[Artifact, Place]]:
    in_play = Artifact.objects.filter(game_id=game_id).exclude(state__in=[State.EXTRACTED, State.EXPIRED])
    # A form asks only for the first few, under the lock.
    for artifact in in_play.select_related("type").iterator(250):
        yield artifact, artifact.origin
        yield artifact, artifact.place


class PlannedEmission(TypedDict):
    id: str
    # When it strikes.
    at: str
    warningSeconds: int
    deadly: bool


class EmissionWarning(TypedDict):
    # While its warning runs.
    emissionAt: str | None
    # The same, of a deadly one.
    deadlyEmissionAt: str | None
    # Planned or past.
    hasDeadlyEmission: bool
    # Soonest first, for a phone with no signal.
    plannedEmissions: list[PlannedEmission]


def _planned(game: Game, emissions: list[Emission]) -> Iterator[PlannedEmission]:
    for one in sorted(emissions, key=lambda one: (one.strikes_at or one.at, one.pk)):
        at = one.strikes_at or one.at
        is_waiting = one.state == Emission.State.PLANNED and not one.improvised
        if (one.strikes_at or is_waiting) and not game.over_since(at):
            yield PlannedEmission(
                id=str(one.pk), at=at.isoformat(), warningSeconds=one.warning_seconds, deadly=one.deadly
            )


def emission_warning(game: Game) -> EmissionWarning:
    emissions = list(Emission.objects.filter(game=game))
    strike = min((one.strikes_at for one in emissions if one.strikes_at), default=None)
    deadly = [one.strikes_at for one in emissions if one.deadly]
    deadly_strike = min(filter(None, deadly), default=None)
    return {
        "emissionAt": strike.isoformat() if strike else None,
        "deadlyEmissionAt": deadly_strike.isoformat() if deadly_strike else None,
        "hasDeadlyEmission": bool(deadly),
        "plannedEmissions": list(_planned(game, emissions)),
    }
