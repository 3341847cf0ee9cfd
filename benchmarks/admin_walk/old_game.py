"""Builds a game with one of everything, a large field, and a long history that passes the audit."""

import json
import sys
import uuid
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from random import Random
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from artifacts.models import Artifact, Pickup
from game.files import formats
from game.files.places.planning_choices import Choices
from tests.game.guards.conftest import furnished
from tests.support.api import GmApi
from tests.support.factories import HERE, make_game, make_player
from world.db import bulk
from world.files.text import File
from world.models import Attempt, Event, Find, Game
from world.players.actions import check_in

PLAYERS = 300
NPC_POINTS = 1000
# Each pickup in the history is these four events, and four attempts.
ROUND = ("artifact.claimed", "artifact.picked_up", "bag.discarded", "artifact.respawned")


def places(count: int, kind: str) -> File:
    rows = (
        f"{kind} {n % 10},{HERE.latitude + n // 100 / 1e4:.6f},{HERE.longitude + n % 100 / 1e4:.6f},5,50"
        for n in range(count)
    )
    return File("places.csv", "\n".join(["type,latitude,longitude,delay,radius", *rows]).encode())


def rounds(game: Game, count: int) -> Iterator[dict[Any, list[dict[str, Any]]]]:
    rng, at, number = Random(1), timezone.now() - timedelta(days=1), game.last_event_number
    players = list(game.players.values_list("pk", flat=True))
    artifacts = list(Artifact.objects.filter(game=game).values_list("pk", "type_id", "type__name"))
    for _round in range(count):
        at += timedelta(days=1) / count
        player, (artifact, kind, label) = rng.choice(players), rng.choice(artifacts)
        marker, entry = uuid.uuid4().hex, uuid.uuid4()
        details = (
            {"marker": marker},
            {"marker": marker, "entry": str(entry), "respawn_at": at.isoformat(), "hold_seconds": 30},
            {"entry": str(entry), "lost": True},
            {"marker": uuid.uuid4().hex, "notice": "New artifact detected!"},
        )
        shared = {"game_id": game.pk, "player_id": player}
        event = shared | {"at": at, "subject_id": str(artifact), "label": label, "actor": ""}
        events = [
            event | {"number": (number := number + 1), "kind": happened, "data": data}
            for happened, data in zip(ROUND, details, strict=True)
        ]
        events[-1]["player_id"] = None
        attempt = {"player_id": player, "at": at, "action": "start", "target": label, "meters": rng.random()}
        attempt |= {"accuracy": 5.0, "refusal": "", "message": "held", "winner": ""}
        pickup = {"marker_id": marker, "artifact_id": artifact, "type_name": label, "slot": 1, "team_ids": []}
        pickup |= {**HERE._asdict(), "appeared_at": at, "at": at, "entry_id": entry}
        yield {
            Event: events,
            Attempt: [attempt] * len(ROUND),
            Pickup: [shared | pickup],
            Find: [shared | {"id": entry, "item_id": kind, "value": 0}],
        }


def age(game: Game, events: int) -> None:
    game.refresh_from_db()
    history = rounds(game, events // len(ROUND))
    while part := list(islice(history, 10_000)):
        with transaction.atomic():
            for model in part[0]:
                rows = [row for one in part for row in one[model]]
                bulk.replace_all(model, {name: [row[name] for row in rows] for name in rows[0]})
    Game.objects.filter(pk=game.pk).update(last_event_number=game.events.count())
    if connection.vendor == "postgresql":
        # Autovacuum would have done this as the game went on.
        connection.cursor().execute("ANALYZE")


def main() -> None:
    events, artifacts = map(int, sys.argv[1:])
    call_command("migrate", verbosity=0)
    game = make_game()
    ids = furnished.__wrapped__(None, game, GmApi(game), make_player(game))
    (settings.DATA_DIR / "ids.json").write_text(json.dumps(ids, default=str))
    check_in(game=game, names=[f"Player {number}" for number in range(PLAYERS)])
    formats.import_files(game, [places(artifacts, "Flash")], Choices("artifacts"), by="")
    formats.import_files(game, [places(NPC_POINTS, "Dog")], Choices("npcs"), by="")
    age(game, events)
    connection.close()
