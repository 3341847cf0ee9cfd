"""What the snapshot says of dose, wounds and death."""

from collections.abc import Collection
from typing import Any, NotRequired
from uuid import UUID

from django.db.models import QuerySet
from typing_extensions import TypedDict

from world.db.compiled import compiled
from world.lives.actions.looting import Loot
from world.lives.actions.returning import bases_of, open_to
from world.lives.actions.treating import needs_medkit
from world.lives.models import WOUNDED, Life
from world.lives.signals import Base, ask_can_kill
from world.models import Game, Player


class OpenBase(TypedDict):
    name: str
    latitude: float
    longitude: float
    waitSeconds: int
    waveSeconds: int
    usesInARow: int | None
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


class OwnWound(TypedDict):
    code: str
    # A pause moves it.
    diesAt: str


class WoundedTeammate(TypedDict):
    id: str
    name: str
    diesAt: str
    treatable: bool


class LastBase(TypedDict):
    key: str
    uses: int
    # They have used it up and have no other, so they will return by the timer.
    leavesNone: bool


class LifeFields(TypedDict):
    dose: int
    alive: bool
    deaths: int
    # While they can be looted.
    lootCode: str | None
    death: Death | None
    # While the last deadly emission has left it open whether they were in a shelter.
    spared: NotRequired[Spared]
    wound: OwnWound | None
    # The rest is left out while it is 0, false or empty.
    medic: NotRequired[bool]
    # The number of their latest wound, and the treatments in this life.
    wounds: NotRequired[int]
    treatments: NotRequired[int]
    woundedTeammates: NotRequired[list[WoundedTeammate]]
    # Where they last returned, if that base has `usesInARow`.
    lastBase: NotRequired[LastBase]
    # When it grows, a loot code that was fetched ahead is out of date.
    skippedCodes: NotRequired[int]


class WoundRules(TypedDict):
    bleedOutSeconds: int
    treatSeconds: int
    medicsOnly: bool
    treatmentsPerLife: int | None
    needsMedkit: bool


class DeathRules(TypedDict):
    # It has `hitButton`, wounds, or a system that can kill. A deadly emission tells of itself.
    hasDeath: bool
    hasLoot: bool
    lives: int | None
    # These two are for a PDA with no signal, and only with `hasDeath`.
    returnSeconds: NotRequired[int]
    hasBases: NotRequired[bool]
    # Those who have a base, unless everyone has.
    baseTeamIds: NotRequired[list[str]]
    # Waves come at the multiples of `waveSeconds` since 1970, plus this.
    waveOffsetSeconds: NotRequired[float]
    # Only while a hit wounds.
    wounds: NotRequired[WoundRules]


def read(players: Collection[Player]) -> dict[UUID, LifeFields]:
    ids, teams = [one.pk for one in players], list({one.team_id for one in players if one.team_id})
    lives = {life.player_id: life for life in _lives(ids)}
    wounded = list(_wounded_in(teams)) if teams else []
    fields = {player.pk: _describe(lives.get(player.pk) or Life()) for player in players}
    for player in players:
        if player.medic:
            fields[player.pk]["medic"] = True
        if mates := [one for one in wounded if one.player.team_id == player.team_id and one.player != player]:
            fields[player.pk]["woundedTeammates"] = [_wounded_teammate(one) for one in mates]
    if returning := [
        one for one in players if (life := lives.get(one.pk)) and (life.died_at or life.last_base_key)
    ]:
        game, bases = returning[0].game, bases_of(returning[0].game_id)
        for player in returning:
            life, own = lives[player.pk], fields[player.pk]
            open_bases = open_to(life, player.team_id, bases)
            if life.last_base_key:
                own["lastBase"] = {
                    "key": life.last_base_key,
                    "uses": life.last_base_uses,
                    "leavesNone": not open_bases,
                }
            if not life.alive:
                own["death"] = _death(life, game, open_bases)
                own["lootCode"] = life.loot_code if has_loot(game) and not life.loot else None
    return fields


@compiled
def _wounded_in(team_ids: list[UUID]) -> QuerySet[Life]:
    wounded = Life.objects.filter(WOUNDED, player__team__pk__in=team_ids)
    return wounded.select_related("player", "game").order_by("timer_at", "pk")


def wound_of(life: Life) -> OwnWound | None:
    if life.wounded_at and life.timer_at:
        return {"code": life.wound_code, "diesAt": life.timer_at.isoformat()}
    return None


def _wounded_teammate(life: Life) -> WoundedTeammate:
    assert life.timer_at
    limit = life.game.treatments_per_life
    return {
        "id": str(life.player_id),
        "name": life.player.name,
        "diesAt": life.timer_at.isoformat(),
        "treatable": limit is None or life.treatments < limit,
    }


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
        "wound": wound_of(life),
    }
    if life.wounds:
        fields["wounds"] = life.wounds
    if life.treatments:
        fields["treatments"] = life.treatments
    if life.skipped_codes:
        fields["skippedCodes"] = life.skipped_codes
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
        "waveSeconds": base.wave_seconds,
        "usesInARow": base.uses_in_a_row,
        "key": base.key,
        "geometry": base.geometry,
    }


def has_loot(game: Game) -> bool:
    return bool(game.loot_items or game.loot_money_percent)


def has_death(game: Game) -> bool:
    return game.hit_button or game.bleed_out_seconds > 0 or any(ask_can_kill.send(game))


def read_rules(game: Game) -> DeathRules:
    rules: DeathRules = {"hasDeath": has_death(game), "hasLoot": has_loot(game), "lives": game.lives}
    if rules["hasDeath"]:
        bases = bases_of(game.pk)
        rules |= {"returnSeconds": game.return_seconds, "hasBases": bool(bases)}
        if bases and all(base.team_ids for base in bases):
            rules["baseTeamIds"] = sorted({team for base in bases for team in base.team_ids})
        if game.timers_moved_seconds:
            rules["waveOffsetSeconds"] = game.timers_moved_seconds
    if game.bleed_out_seconds:
        rules["wounds"] = {
            "bleedOutSeconds": game.bleed_out_seconds,
            "treatSeconds": game.treat_seconds,
            "medicsOnly": game.medics_only,
            "treatmentsPerLife": game.treatments_per_life,
            "needsMedkit": needs_medkit(game),
        }
    return rules
