"""The part of a plan that turns outlines into the rows of an `OutlineRole`."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import BooleanField, IntegerField
from django.utils.translation import gettext as _

from game.files.places.found import FoundPoint, FoundShape, LeftOut
from game.files.places.planning_ground import why_far
from game.files.places.planning_identity import OutlineIndex
from game.files.places.teams import TeamNames
from game.files.places.values import BadValue, read_flag
from world.files.columns import RADIUS
from world.files.outline_roles import OutlineRole
from world.files.summaries import Outcome, Summary
from world.geo.ground import GeoJson, Ground, circle_around, first_corner
from world.models import Game
from world.models.purposes import rows_in_game

LEAST_RADIUS, MOST_RADIUS = 1, 10_000


class _Taken(NamedTuple):
    file: str
    where: str
    role: OutlineRole
    row: Any

    def __str__(self) -> str:
        return f"{self.where}: {self.row}"


class OutlinedRows:
    def __init__(
        self,
        game: Game,
        summary: Summary,
        teams: TeamNames,
        problem: Callable[[str, str], None],
        bad_row: Callable[[str, LeftOut], None],
    ) -> None:
        self._game, self._summary, self._teams, self._problem = game, summary, teams, problem
        self._bad_row = bad_row
        self._taken: list[_Taken] = []
        self.new: dict[OutlineRole, list[Any]] = defaultdict(list)

    @property
    def outlines(self) -> list[GeoJson]:
        return [one.row.geometry for one in self._taken]

    @property
    def outdated_by(self) -> tuple[str, ...]:
        return tuple({kind for one in self._taken for kind in one.role.outdated_by})

    def take(self, file: str, thing: FoundPoint | FoundShape, role: OutlineRole) -> None:
        try:
            row = role.model(game=self._game, name=thing.name, geometry=_geometry_of(thing))
            for name, value in role.values(thing.settings).items():
                setattr(row, name, self._read(role, name, value))
            role.complete(row)
            row.clean_fields(exclude=["game"])
        except BadValue as error:
            self._bad_row(file, LeftOut(thing.where, str(error), thing.name))
        except ValidationError as error:
            labels = {field.name: field.verbose_name for field in role.model._meta.fields}
            faults = (f"{labels[name]}: {' '.join(texts)}" for name, texts in error.message_dict.items())
            self._bad_row(file, LeftOut(thing.where, " ".join(faults), thing.name))
        else:
            self._taken.append(_Taken(file, thing.where, role, row))

    def plan(self, ground: Ground) -> None:
        """After all were taken: which of them are new."""
        for role in {one.role.model: one.role for one in self._taken}.values():
            taken = [one for one in self._taken if one.role.model is role.model]
            added = self._plan_model(role, taken, ground)
            try:
                role.check_count(self._game, added)
            except ValidationError as error:
                self._problem(", ".join(dict.fromkeys(one.file for one in taken)), " ".join(error.messages))

    def _plan_model(self, role: OutlineRole, taken: list[_Taken], ground: Ground) -> int:
        known, seen, added = OutlineIndex(), OutlineIndex(), 0
        for row in rows_in_game(role.model, self._game.pk):
            known.add(getattr(row, role.kind_field, ""), row.geometry)
        for one in taken:
            kind, geometry = getattr(one.row, role.kind_field, ""), one.row.geometry
            if known.has(kind, geometry):
                self._summary.note(Outcome.PRESENT, str(one), one.file)
            elif seen.has(kind, geometry):
                self._summary.note(Outcome.LEFT_OUT, f"{one}: {_('a repeated outline')}", one.file)
            else:
                added += 1
                seen.add(kind, geometry)
                self.new[one.role].append(one.row)
                self._summary.note(Outcome.ADDED, str(one), one.file)
                if far := why_far(ground, first_corner(geometry)):
                    self._summary.note(Outcome.NOTE, f"{one}: {far}", one.file)
        return added

    def _read(self, role: OutlineRole, name: str, value: Any) -> Any:
        field = role.model._meta.get_field(name)
        if name == "team_ids":
            return self._teams.read(value)
        if isinstance(field, BooleanField) and isinstance(value, str):
            return read_flag(role.columns[name].name, value)
        if isinstance(field, IntegerField) and isinstance(value, float):
            raise ValidationError({name: _("It must be a whole number, not %(value)s.") % {"value": value}})
        return value


def _geometry_of(thing: FoundPoint | FoundShape) -> GeoJson:
    if isinstance(thing, FoundShape):
        if thing.problems:
            raise BadValue(" ".join(thing.problems))
        return thing.geometry
    radius = thing.settings.get(RADIUS.name, 0)
    if not LEAST_RADIUS <= radius <= MOST_RADIUS:
        raise BadValue(_("To make a circle, a point needs a radius of 1 to 10,000 m. Add a radius column."))
    return circle_around(thing.place, radius)
