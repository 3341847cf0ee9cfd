"""Everything that the console's map shows, at its true place. None of this may reach a player."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from artifacts.markers import next_strike
from artifacts.models import ON_FIELD, Artifact, State
from collectibles.models import Room
from spawns.models import SpawnPoint
from world.engine import health
from world.geo.field_map import field_map
from world.models import Event, Game, Jump

Row = dict[str, Any]
Ids = Collection[Any] | None

JUMP_FLAGGED_FOR = timedelta(hours=1)


def _some(rows: QuerySet[Any], ids: Ids) -> QuerySet[Any]:
    return rows if ids is None else rows.filter(pk__in=ids)


def _milliseconds(moment: datetime | None) -> int | None:
    return round(moment.timestamp() * 1000) if moment else None


def artifacts(game: Game, ids: Ids) -> Iterator[Row]:
    for one in (
        _some(Artifact.objects.filter(game=game), ids)
        .select_related("type", "claimed_by")
        .prefetch_related(*Artifact.WITH_TIMETABLE)
    ):
        extracting = one.state == State.EXTRACTING
        deadlines = {State.RESPAWNING.value: one.next_respawn_at, State.EXTRACTING.value: one.hold_ends_at}
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": one.state,
            "place": one.place,
            "origin": one.origin,
            "radius": one.respawn_radius_meters if one.respawn_enabled and not one.zones else 0,
            "timerAt": _milliseconds(deadlines.get(one.state)),
            "startsAt": _milliseconds(one.starts_at) if one.state == State.SCHEDULED else None,
            "count": one.pickup_count,
            "claimedBy": one.claimed_by.name if extracting and one.claimed_by else None,
            "reportedBy": one.reported_by if one.state in ON_FIELD else "",
        }


def npcs(game: Game, ids: Ids) -> Iterator[Row]:
    points = _some(SpawnPoint.objects.filter(game=game), ids).select_related("template")
    live = points.filter(npcs__alive=True).values_list("pk", "npcs__hit_points", "npcs__max_hit_points")
    health_of = {pk: f"{left} / {full}" for pk, left, full in live}
    for one in points.prefetch_related(*SpawnPoint.WITH_TIMETABLE):
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": one.state if one.enabled else "disabled",
            "place": one.place,
            "timerAt": _milliseconds(one.next_life_at),
            "count": one.kill_count,
            "health": health_of.get(one.pk),
        }


def rooms(game: Game, numbers: Ids) -> Iterator[Row]:
    chosen = Room.objects.filter(game=game, **({} if numbers is None else {"number__in": numbers}))
    lying = Count("collectibles", filter=Q(collectibles__available=True))
    for one in chosen.annotate(total=Count("collectibles"), lying=lying):
        place, radius = one.circle or (None, 0)
        stock = f"{one.lying} / {one.total}"
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": "room",
            "place": place,
            "radius": radius,
            "stock": stock,
        }


def players(game: Game, ids: Ids) -> Iterator[Row]:
    jumps = Jump.objects.filter(player=OuterRef("pk"), at__gte=timezone.now() - JUMP_FLAGGED_FOR)
    for one in _some(game.players.all(), ids).select_related("last_position").annotate(jumped=Exists(jumps)):
        seen = getattr(one, "last_position", None)
        yield {
            "id": str(one.pk),
            "name": one.name,
            "state": "player",
            "place": seen and [round(seen.latitude, 6), round(seen.longitude, 6)],
            "accuracy": seen and round(seen.accuracy),
            "seenAt": _milliseconds(seen and seen.at),
            "count": one.xp,
            "jumped": one.jumped,
        }


KINDS: dict[str, Callable[[Game, Ids], Iterator[Row]]] = {
    "artifact": artifacts,
    "npc": npcs,
    "room": rooms,
    "player": players,
}


def describe_game(game: Game) -> Row:
    return {
        "pausedAt": _milliseconds(game.paused_at),
        "emissionAt": _milliseconds(next_strike(game)),
        "timeZone": game.time_zone,
        "map": field_map(game),
        "items": [{"id": str(item.pk), "name": item.name, "kind": item.kind} for item in game.items.all()],
    }


def describe_event(event: Event) -> Row:
    return {
        "number": event.number,
        "at": _milliseconds(event.at),
        "what": event.summary,
        "label": event.label,
        "by": event.actor,
        "key": f"{event.subject}:{event.subject_id}",
    }


def describe_health(game: Game) -> Row:
    return {
        "stalled": health.is_stalled(health.last_tick()),
        "overdueSeconds": round(health.most_overdue(game).total_seconds()),
    }
