"""What the systems put on the field, in the one shape that maps are drawn from."""

import json
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from uuid import UUID

from world.geo.geometry import Vector

encode = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))

ThingKey = tuple[str, str]


def message(kind: str, /, **fields: Any) -> str:
    """One message of a socket's frame."""
    return encode({"type": kind, **fields})


@dataclass(frozen=True)
class Marker:
    """A marker as it goes over the wire, encoded once however many players see it."""

    fields: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.fields["id"])

    @cached_property
    def json(self) -> str:
        return encode(self.fields)


@dataclass(frozen=True, slots=True)
class Thing:
    # The subject and id that its events carry.
    key: ThingKey
    # What a quest's objective would name.
    target_id: UUID
    # Its true place. None while it is away, waiting to respawn.
    vector: Vector | None = None
    # What a player sees from close by, and from anywhere else.
    near: Marker | None = None
    far: Marker | None = None
    # How close is close. None for a hidden thing: the detector finds it, and quests may gate it.
    sight_meters: float | None = None
    # The ids of the teams that may know of it, as in `ForTeams.team_ids`. Empty for everyone.
    teams: frozenset[str] = frozenset()
