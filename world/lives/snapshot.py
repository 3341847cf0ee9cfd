"""What the snapshot says of dose and death."""

from collections.abc import Collection
from typing import Any, NotRequired
from uuid import UUID

from django.db.models import QuerySet
from typing_extensions import TypedDict

from world.db.compiled import compiled
from world.lives.actions.looting import Loot
from world.lives.actions.returning import bases_of
from world.lives.models import Life
from world.lives.signals import Base, ask_can_kill
from world.models import Game, Player


class OpenBase(TypedDict):
    name: str
    latitude: float
    longitude: float
    waitSeconds: int
    key: str
    geometry: dict[str, Any]


class Death(TypedDict):
    cause: str
    # Null with no limit. At 0 only a marshal brings them back.
    livesLeft: int | None
    # Null until they are at a base, if one admits them.
    returnsAt: str | None
    atBase: str | None
    # Hidden ones too, or the dead would not know where to go.
    bases: list[OpenBase]
    loot: Loot | None


class Spared(TypedDict):
    at: str
    answer: bool | None


class LifeFields(TypedDict):
    dose: int
    alive: bool
    deaths: int
    # While they can be looted.
    lootCode: str | None
    death: Death | None
    # While the last deadly emission has left it open whether they were in a shelter.
    spared: NotRequired[Spared]


class DeathRules(TypedDict):
    # It has `hitButton`, or a system that can kill. A deadly emission tells of itself.
    hasDeath: bool
    hasLoot: bool
    lives: int | None
    # These two are for a PDA with no signal, and only with `hasDeath`.
    returnSeconds: NotRequired[int]
    hasBases: NotRequired[bool]


def read(players: Collection[Player]) -> dict[UUID, LifeFields]:
    lives = {life.player_id: life for life in _lives([player.pk for player in players])}
    fields = {player.pk: _describe(lives.get(player.pk) or Life()) for player in players}
    if dead := [player for player in players if not fields[player.pk]["alive"]]:
        game, bases = dead[0].game, bases_of(dead[0].game_id)
        for player in dead:
            life, own = lives[player.pk], fields[player.pk]
            own["death"] = _death(life, game, [base for base in bases if base.is_for(player.team_id)])
            own["lootCode"] = life.loot_code if has_loot(game) and not life.loot else None
    return fields


@compiled
def _lives(player_ids: list[UUID]) -> QuerySet[Life]:
    return Life.objects.filter(player__pk__in=player_ids)


def _describe(life: Life) -> LifeFields:
    fields: LifeFields = {
        "dose": int(life.dose),
        "alive": life.alive,
        "deaths": life.deaths,
        "lootCode": None,
        "death": None,
    }
    if life.spared_at:
        fields["spared"] = {"at": life.spared_at.isoformat(), "answer": life.spared_answer}
    return fields


def _death(life: Life, game: Game, bases: list[Base]) -> Death:
    return {
        "cause": life.cause,
        "livesLeft": life.lives_left(game.lives),
        "returnsAt": life.timer_at.isoformat() if life.timer_at else None,
        "atBase": next((base.name for base in bases if base.key == life.base_key), None),
        "bases": [_open_base(base) for base in bases],
        "loot": life.loot,
    }


def _open_base(base: Base) -> OpenBase:
    latitude, longitude = base.place
    return {
        "name": base.name,
        "latitude": latitude,
        "longitude": longitude,
        "waitSeconds": base.wait_seconds,
        "key": base.key,
        "geometry": base.geometry,
    }


def has_loot(game: Game) -> bool:
    return bool(game.loot_items or game.loot_money_percent)


def has_death(game: Game) -> bool:
    return game.hit_button or any(ask_can_kill.send(game))


def read_rules(game: Game) -> DeathRules:
    rules: DeathRules = {"hasDeath": has_death(game), "hasLoot": has_loot(game), "lives": game.lives}
    if rules["hasDeath"]:
        rules |= {"returnSeconds": game.return_seconds, "hasBases": bool(bases_of(game.pk))}
    return rules
