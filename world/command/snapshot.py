"""What a PDA is told about command. A game that does not use it is told nothing."""

from collections.abc import Collection
from typing import NotRequired
from uuid import UUID

from typing_extensions import TypedDict

from world.command.queries import as_text, running_reveals
from world.models import Game, Player


class GameFields(TypedDict):
    hasCommand: NotRequired[bool]


class OwnFields(TypedDict):
    leader: NotRequired[bool]
    revealedUntil: NotRequired[str]


def game_fields(game: Game) -> GameFields:
    is_used = game.events.filter(kind__in=("leader.appointed", "reveal.started")).exists()
    return {"hasCommand": True} if is_used else {}


def own_fields(players: Collection[Player]) -> dict[UUID, OwnFields]:
    fields: dict[UUID, OwnFields] = {one.pk: {"leader": True} if one.leader else {} for one in players}
    for reveal in running_reveals(next(iter(players)).game_id):
        for player in filter(reveal.shows, players):
            fields[player.pk]["revealedUntil"] = as_text(reveal.timer_at)
    return fields
