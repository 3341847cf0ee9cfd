"""The players, the game and its events as the console shows them. None of this may reach a player."""

from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from game import backup_record, disk, restored
from game.certificate_state import served
from game.health import backup_problem
from world.engine import health, systems
from world.engine.systems import event_label
from world.messages.models import Message
from world.models import Event, Game, Jump
from world.money.queries import has_money
from world.surfaces.console import Row, milliseconds
from world.surfaces.field_map import field_map

JUMP_FLAGGED_FOR = timedelta(hours=1)


def players(game: Game, ids: Collection[Any] | None) -> Iterator[Row]:
    jumps = Jump.objects.filter(player=OuterRef("pk"), at__gte=timezone.now() - JUMP_FLAGGED_FOR)
    chosen = game.players.all() if ids is None else game.players.filter(pk__in=ids)
    for one in chosen.select_related("last_position", "phone").annotate(jumped=Exists(jumps)):
        seen = getattr(one, "last_position", None)
        phone = getattr(one, "phone", None)
        yield {
            "id": str(one.pk),
            "name": one.name,
            "state": "player",
            "place": seen and [round(seen.latitude, 6), round(seen.longitude, 6)],
            "accuracy": seen and round(seen.accuracy),
            "seenAt": milliseconds(seen and seen.at),
            "leader": one.leader,
            "count": one.xp,
            "money": one.money,
            "teamId": one.team_id and str(one.team_id),
            "jumped": one.jumped,
            "batteryPercent": phone and phone.battery_percent,
            "charging": bool(phone and phone.charging),
        }


def describe_game(game: Game) -> Row:
    return {
        **{
            name: value for part in systems.parts("console") for name, value in part.game_fields(game).items()
        },
        **describe_standstill(game),
        "practice": game.practice,
        "playState": game.play_state,
        "startsAt": milliseconds(game.starts_at),
        "endsAt": milliseconds(game.ends_at),
        "restoredFrom": milliseconds(restored.missing_since(game)),
        "hasMoney": has_money(game),
        "currency": game.currency_name,
        "map": field_map(game),
        "teams": [{"id": str(team.pk), "name": team.name, "color": team.color} for team in game.teams.all()],
        "items": [{"id": str(item.pk), "name": item.name, "kind": item.kind} for item in game.items.all()],
    }


def describe_standstill(game: Game) -> Row:
    """What every crew page knows of the game."""
    called = Message.objects.filter(game=game, cease_fire=True).values_list("pk", flat=True)
    return {
        "pausedAt": milliseconds(game.paused_at),
        "endedAt": milliseconds(game.ended_at),
        "emergency": game.emergency and {**game.emergency, "messageId": called.order_by("pk").last()},
        "timeZone": game.time_zone,
    }


def unlisted_events() -> set[str]:
    return {kind for part in systems.parts("console") for kind in part.unlisted_events}


def describe_events(events: Iterable[Event]) -> list[Row]:
    details = {kind: tell for part in systems.parts("console") for kind, tell in part.event_details.items()}
    details |= dict.fromkeys(("money.given", "money.taken"), lambda one: f"{one.data['amount']:+}")
    return [_describe(one, details[one.kind](one) if one.kind in details else one.label) for one in events]


def _describe(event: Event, label: str) -> Row:
    return {
        "number": event.number,
        "at": milliseconds(event.at),
        "what": event_label(event.kind),
        "label": label,
        "to": event.data.get("to"),
        "playerId": event.player_id and str(event.player_id),
        "by": event.actor,
        "key": f"{event.subject}:{event.subject_id}",
    }


def describe_health(game: Game) -> Row:
    backups = backup_record.read()
    return {
        "stalled": health.is_stalled(health.last_tick()),
        "overdueSeconds": round(health.most_overdue(game).total_seconds()),
        "lowDiskMegabytes": disk.megabytes_if_low(),
        "backedUpAt": backups.made_at and round(max(backups.made_at, backups.recent_at or 0) * 1000),
        "backupProblem": backup_problem() or ("no-key" if backups.lacks_details else None),
        "certificateEndsTooSoon": served.ends_too_soon(game.ends_at),
    }
