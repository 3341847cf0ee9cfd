"""What the snapshot's `player` says of dose and death."""

from collections.abc import Collection
from uuid import UUID

from typing_extensions import TypedDict

from hazards.models import Life
from world.models import Player


class LifeFields(TypedDict):
    dose: int
    alive: bool
    lootCode: str | None


def read(players: Collection[Player]) -> dict[UUID, LifeFields]:
    lives = {life.player_id: life for life in Life.objects.filter(player__in=players)}
    return {player.pk: describe(lives.get(player.pk) or Life()) for player in players}


def describe(life: Life) -> LifeFields:
    return {"dose": int(life.dose), "alive": life.alive, "lootCode": life.loot_code or None}
