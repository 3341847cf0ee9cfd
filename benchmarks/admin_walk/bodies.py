"""A valid body for each GM route that takes one. Where it matters, the costliest."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from tests.support.areas import box
from tests.support.factories import HERE


def bodies(ids: dict[str, Any]) -> dict[str, dict[str, Any]]:
    here, named, later = HERE._asdict(), {"name": "New"}, (timezone.now() + timedelta(days=9)).isoformat()
    schedule = {"ranges": [{"start": "22:00", "end": "23:00", "delayMinutes": 5}]}
    renamed = (
        "players/{player_id} teams/{team_id} crew/{member_id} phases/{phase_id} artifacts/{artifact_id} "
        "pools/{pool_id} spawn-points/{point_id} landmarks/{landmark_id} traders/{trader_id} "
        "hazards/{hazard_id} control-points/{control_point_id}"
    )
    return {
        **dict.fromkeys(("players", "teams", "phases", "artifact-types", "pools", "npc-templates"), named),
        **{route: {"name": "Renamed"} for route in renamed.split()},
        "game": {"endsAt": later, "startingMoney": 100},
        "game/fast-forward": {"seconds": 600},
        "areas": {"kind": "no-go", "geometry": box(5000, 5000, 5100, 5100)},
        "players/{player_id}/inventory": {"itemId": ids["item_id"]},
        "players/{player_id}/money": {"amount": 5},
        "players/{player_id}/presence": {"state": "left"},
        "messages": {"text": "Hello"},
        "items/{item_id}": {"value": 7},
        "crew": named | {"role": "marshal"},
        "crew/position": here | {"accuracy": 5},
        "quests": {"title": "New", "objectives": [{"targetId": ids["target_id"], "count": 1}]},
        "quests/{quest_id}": {"title": "Renamed"},
        "schedules": named | schedule,
        "schedules/{schedule_id}": {"name": "Renamed"} | schedule,
        "artifacts/spawn": here | {"typeId": ids["type_id"]},
        "emissions": {"warningSeconds": 0},
        "spawn-points": here | {"templateId": ids["template_id"]},
        "tags": {"text": "New"},
        "landmarks": named | here,
        "control-points": named | here,
        "control-points/{control_point_id}/owner": {"teamId": ids["team_id"]},
        "teams/{team_id}/points": {"amount": 5, "reason": "Flag"},
        "traders": named | here,
        "hazards": named | {"kind": "base", "geometry": box(20, 20, 29, 29)},
        "timed-messages": {"text": "New", "at": later},
        "timed-messages/{timed_message_id}": {"text": "Changed"},
    }
