"""How a point in a file becomes the values of a role's row."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import IntegerField, Model
from django.utils.translation import gettext as _

from game.files.catalogue import catalogue
from game.files.places.found import FoundPoint
from game.files.places.phases import PhaseNames
from game.files.places.planning_choices import Choices
from game.files.places.planning_identity import PlaceIndex
from game.files.places.teams import TeamNames
from game.files.places.wording import with_flag
from world.files.columns import PHASE, TEAMS
from world.files.roles import PointRole, Values
from world.geo.geometry import Place
from world.models import Game
from world.models.purposes import rows_in_game
from world.rules.names import name_key


class Spawn(NamedTuple):
    file: str
    point: FoundPoint
    role: PointRole
    # Empty for a role that has no types.
    type_name: str
    values: Values

    def __str__(self) -> str:
        what = self.type_name or self.role.model._meta.verbose_name
        name = f"{what} ({self.point.name})" if self.point.name else what
        return f"{self.point.where}: {name}"


def spawn_from(
    file: str, point: FoundPoint, role: PointRole, choices: Choices, teams: TeamNames, phases: PhaseNames
) -> Spawn:
    """Raises `BadValue` for a team that the game does not have."""
    values = role.values(point.settings, preset=choices.preset, is_export=bool(point.role))
    if role.may_ignore_teams and not (teams or point.role):
        values.pop("team_ids", None)
    if "team_ids" in values:
        values["team_ids"] = teams.read(values["team_ids"])
    if role.columns.get("phase") == PHASE and (phase := values.pop("phase", "")):
        # In a GM's own file for a game with no phases, the column means something else.
        values |= {"phase": phases.read(phase)} if phases.in_game or point.role else {}
    if point.name and "name" in role.field_names:
        values["name"] = point.name
    return Spawn(file, point, role, choices.type_of(point) if role.type_field else "", values)


def unused_columns(role: PointRole, given: Collection[str]) -> list[str]:
    """Those that only other roles have a use for. An implied one may not be in the file at all."""
    return sorted(set(given) - {column.name for column in (*role.all_columns, *catalogue().implied)})


def ignored_columns(spawn: Spawn) -> Iterator[str]:
    """Those for teams and phases, in a game that has none."""
    for name, column in spawn.role.columns.items():
        if column in (TEAMS, PHASE) and column.name in spawn.point.settings and name not in spawn.values:
            yield column.name


def faults_of(spawn: Spawn) -> Iterator[str]:
    """The models' own limits, without the cost of making a model for each row."""
    model, type_model = spawn.role.model, spawn.role.type_model
    checks: list[tuple[Any, Any]] = [(model._meta.get_field(name), one) for name, one in spawn.values.items()]
    if type_model:
        if not spawn.type_name:
            yield with_flag(
                _("It has no type. Give one for the whole file, or add a type column."), "--type NAME"
            )
        checks.append((type_model._meta.get_field("name"), spawn.type_name))
    for field, value in checks:
        try:
            # The readers give whole numbers as `int`. The database would cut off a fraction.
            if isinstance(value, float) and isinstance(field, IntegerField):
                raise ValidationError(_("It must be a whole number, not %(value)s.") % {"value": value})
            field.run_validators(value)
        except ValidationError as error:
            label = field.verbose_name if issubclass(model, field.model) else _("type")
            yield f"{label}: {' '.join(error.messages)}"


def moves_by_itself(row: Model, place: Place) -> bool:
    roles = catalogue().roles.values()
    return any(role.moves_by_itself(row, place) for role in roles if isinstance(row, role.model))


def type_key(name: str) -> str:
    """The readers tidy white space, which must not make an exported spawn look new."""
    return " ".join(name.split())


def type_names_in(game: Game, role: PointRole) -> Any:
    return rows_in_game(role.type_model, game.pk).values_list("name", flat=True) if role.type_model else []


class TypeNames:
    """Spells a type as the game does, or else as the first row that names it."""

    def __init__(self, game: Game, role: PointRole) -> None:
        names = sorted(type_names_in(game, role), reverse=True)
        self.in_game = frozenset(names)
        self._alike = {name_key(name): name for name in names}

    def spelling_of(self, name: str) -> str:
        if name in self.in_game or not (key := name_key(name)):
            return name
        return self._alike.setdefault(key, name)


def spawns_in(game: Game, role: PointRole) -> PlaceIndex[Values]:
    """The values of those that the game has, by type name and original position."""
    typed = f"{role.type_field}__name"
    fields = [*role.field_names & {"name"}, *role.position_fields, *role.columns]
    index: PlaceIndex[Values] = PlaceIndex()
    named = [typed] * bool(role.type_field) + ["phase__name"] * (PHASE in role.columns.values())
    for row in rows_in_game(role.model, game.pk).values(*fields, *named).iterator():
        if "phase__name" in row:
            row["phase"] = row.pop("phase__name")
        latitude, longitude = (row.pop(name) for name in role.position_fields)
        if latitude is not None and longitude is not None:
            index.add(type_key(row.pop(typed, None) or ""), Place(float(latitude), float(longitude)), row)
    return index
