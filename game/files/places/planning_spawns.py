"""How a point in a file becomes an artifact's or an NPC point's values."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from artifacts import rules
from artifacts.models import Artifact, ArtifactType, State
from game.files.places.found import FoundPoint
from game.files.places.planning_choices import PRESETS, Choices, Role
from game.files.places.planning_identity import PlaceIndex
from spawns.models import NpcTemplate, SpawnPoint
from world.geo.geometry import Place
from world.models import Game, Timed


class Kind(NamedTuple):
    model: Any
    type_model: Any
    # The columns of its identity: type name, latitude and longitude.
    identity: tuple[str, str, str]
    settings: tuple[str, ...]


KINDS: dict[str, Kind] = {
    Role.ARTIFACTS: Kind(
        Artifact,
        ArtifactType,
        ("defined_type__name", "original_latitude", "original_longitude"),
        (
            "respawn_enabled",
            "respawn_delay_minutes",
            "respawn_radius_meters",
            "starts_at",
            "expires_at",
            "max_respawns",
        ),
    ),
    Role.NPCS: Kind(
        SpawnPoint,
        NpcTemplate,
        ("template__name", "latitude", "longitude"),
        ("respawn_seconds", "respawn_jitter_seconds", "played_by_actor", "enabled"),
    ),
}


class Spawn(NamedTuple):
    file: str
    point: FoundPoint
    role: str
    type_name: str
    # By the model's field names.
    values: dict[str, Any]

    def __str__(self) -> str:
        name = f"{self.type_name} ({self.point.name})" if self.point.name else self.type_name
        return f"{self.point.where}: {name}"


def spawn_from(file: str, point: FoundPoint, role: str, choices: Choices) -> Spawn:
    given = point.settings
    values = {name: given[name] for name in KINDS[role].settings if name in given}
    if point.name:
        values["name"] = point.name
    if role == Role.NPCS:
        if "respawn_delay_minutes" in given:
            # In floating point, 4.1 minutes are a hair under 246 seconds.
            seconds = round(given["respawn_delay_minutes"] * 60, 6)
            values.setdefault("respawn_seconds", int(seconds) if seconds == int(seconds) else seconds)
    else:
        if preset := PRESETS.get(choices.preset):
            values.setdefault("respawn_delay_minutes", preset["delay_minutes"])
            values.setdefault("respawn_radius_meters", preset["radius_meters"])
        if "respawn_delay_minutes" in values:
            values.setdefault("respawn_enabled", True)
        if point.role and "starts_at" in values:
            # In our own export, a start with no end never ends; elsewhere it ends with the event.
            values.setdefault("expires_at", None)
    return Spawn(file, point, role, point.type_name or choices.type_name, values)


def unused_columns(role: str, spawns: Iterable[Spawn]) -> list[str]:
    """Those with a value that only the other kind of spawn has a use for."""
    given = {name for spawn in spawns if spawn.role == role for name in spawn.point.settings}
    # Both kinds use a delay, and the reader derives `respawn_enabled` from it.
    unused = given - {*KINDS[role].settings, "respawn_delay_minutes", "respawn_enabled"}
    return sorted("radius" if name == "respawn_radius_meters" else name for name in unused)


def faults_of(spawn: Spawn) -> Iterator[str]:
    """The models' own limits, without the cost of making a model for each row."""
    kind = KINDS[spawn.role]
    if not spawn.type_name:
        yield _("It has no type. Give one with --type, or on the page, or add a type column.")
    checks = [(kind.model._meta.get_field(name), value) for name, value in spawn.values.items()]
    for field, value in [*checks, (kind.type_model._meta.get_field("name"), spawn.type_name)]:
        try:
            # The readers give whole numbers as `int`. The database would cut off a fraction.
            if isinstance(value, float):
                raise ValidationError(_("It must be a whole number, not %(value)s.") % {"value": value})
            field.run_validators(value)
        except ValidationError as error:
            label = field.verbose_name if field.model is kind.model else _("type")
            yield f"{label}: {' '.join(error.messages)}"


def ends_before_start(spawn: Spawn, game: Game, default_start: datetime) -> bool:
    if not spawn.values.keys() & {"starts_at", "expires_at"}:
        return False
    end = spawn.values.get("expires_at", game.ends_at)
    return rules.has_ended(end, spawn.values.get("starts_at", default_start))


def will_be_redrawn(spawn: Timed, place: Place) -> bool:
    """A position that is only upcoming moves by itself when an area forbids it."""
    upcoming = (State.RESPAWNING, State.SCHEDULED)
    return isinstance(spawn, Artifact) and spawn.state in upcoming and place != spawn.origin


def type_key(name: str) -> str:
    """The readers tidy white space, which must not make an exported spawn look new."""
    return " ".join(name.split())


def spawns_in(game: Game, role: str) -> PlaceIndex[dict[str, Any]]:
    """The values of those that the game has, by type name and original position."""
    kind = KINDS[role]
    index: PlaceIndex[dict[str, Any]] = PlaceIndex()
    for row in kind.model.objects.filter(game=game).values("name", *kind.identity, *kind.settings).iterator():
        type_name, latitude, longitude = (row.pop(column) for column in kind.identity)
        index.add(type_key(type_name), Place(float(latitude), float(longitude)), row)
    return index
