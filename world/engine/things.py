"""What the systems put on the field, in the one shape that maps are drawn from."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from hashlib import blake2b
from typing import Any
from uuid import UUID

from world.geo.cells import Cell, cell_at
from world.geo.geometry import Place, Vector, to_vector

encode = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))

ThingKey = tuple[str, str]
# 42 bits: among a thousand markers, a new one passes for an old once in four billion times.
TAG_LENGTH = 7


def tag_of(text: str) -> str:
    return urlsafe_b64encode(blake2b(text.encode(), digest_size=6).digest())[:TAG_LENGTH].decode()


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

    @cached_property
    def going(self) -> str:
        return message("marker.disappear", id=self.id)

    @cached_property
    def tag(self) -> str:
        """Names just this version of it, in every process."""
        return tag_of(self.json)

    @cached_property
    def json_with_tag(self) -> str:
        return f'{self.json[:-1]},"tag":"{self.tag}"}}'

    @cached_property
    def json_of_circle(self) -> str:
        return f'{self.json[:-1]},"tag":"{self.tag}","cell":"{self.cell}"}}'

    @cached_property
    def cell(self) -> Cell:
        return cell_at(self.fields["latitude"], self.fields["longitude"])

    @cached_property
    def vector(self) -> Vector:
        return to_vector(Place(self.fields["latitude"], self.fields["longitude"]))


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
    # Only for a hidden anomaly: the metres from a place to its edge. An item's detector shows it as `near`.
    meters_from: Callable[[Place], float] | None = field(default=None, compare=False)

    @property
    def circle(self) -> Marker | None:
        """What gives a hidden thing away from afar. A large field sends these only where a player looks."""
        return self.far if self.sight_meters is None else None
