"""Works out what importing files of places would do. It only reads, so it needs no lock."""

from collections.abc import Mapping
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from game.files.catalogue import catalogue
from game.files.places.found import Found, FoundPoint, FoundShape, LeftOut
from game.files.places.phases import PhaseNames
from game.files.places.planning_choices import LEAVE_OUT, AreaRole, Choices
from game.files.places.planning_ground import why_far, why_refused
from game.files.places.planning_identity import OutlineIndex, PlaceIndex
from game.files.places.planning_rows import OutlinedRows
from game.files.places.planning_spawns import (
    Spawn,
    TypeNames,
    faults_of,
    ignored_columns,
    moves_by_itself,
    spawn_from,
    spawns_in,
    type_key,
    unused_columns,
)
from game.files.places.teams import TeamNames
from game.files.places.values import BadValue
from game.files.places.wording import column_word, role_word, with_flag
from world.engine.progress import Progress
from world.engine.systems import declared
from world.files.roles import PointRole
from world.files.summaries import Outcome, Reading, Summary
from world.geo.geometry import Place
from world.geo.ground import GeoJson, Ground, first_corner
from world.models import Area, Game
from world.models.areas import ground_from
from world.rules.names import name_key

MAX_PROBLEMS = 50
# The events that change what a plan writes or refuses: those of areas, types and the event's times.
# Each role adds those of its own definitions. Play changes none of it.
OUTDATING_EVENTS = ("area.", "item.", "foe.", "team.", "import.", "game.edited")


class Outline(NamedTuple):
    file: str
    where: str
    area: Area

    def __str__(self) -> str:
        return f"{self.where}: {self.area}"


def _names_in(found: Found) -> list[str]:
    of_points = (name for point in found.points for name in (point.name, point.type_name, point.layer))
    of_shapes = (name for shape in found.shapes for name in (shape.name, shape.layer))
    return [*of_points, *of_shapes, *(thing.name for thing in found.left_out)]


class Plan:
    def __init__(self, game: Game, files: Mapping[str, Found], choices: Choices, progress: Progress) -> None:
        self.game = Game.objects.get(pk=game.pk)
        self.files, self.choices, self._progress = files, choices, progress
        self.summary = Summary()
        self.new_areas: list[Area] = []
        self._roles = catalogue().roles
        self.new_spawns: dict[PointRole, list[Spawn]] = {role: [] for role in self._roles.values()}
        # For the preview's map.
        self.outlines: list[GeoJson] = []
        self.refused: list[Place] = []
        self._problems: list[str] = []
        self._problem_count = 0
        self._new_types: set[tuple[type, str]] = set()
        self._outdated_by: tuple[str, ...] = OUTDATING_EVENTS

        outlines: list[Outline] = []
        spawns: list[Spawn] = []
        self._type_names = {role: TypeNames(self.game, role) for role in self._roles.values()}
        self._teams, self._phases = TeamNames(self.game), PhaseNames(self.game)
        self.rows = OutlinedRows(self.game, self.summary, self._teams, self._problem, self._bad_row)
        self._check_layers()
        for file, found in files.items():
            if found.encoding:
                self.summary.readings.append(Reading.of(file, found.encoding, _names_in(found)))
            self._check_usable(file, found)
            for row in found.bad_rows:
                self._bad_row(file, row)
            outlines += self._outlines_in(file, found)
            spawns += self._spawns_in(file, found)
            for note in found.notes:
                self.summary.note(Outcome.NOTE, note, file)
            for thing in found.left_out:
                self._leave_out(file, thing, thing.what)
        ground = self._plan_areas(outlines)
        self.rows.plan(ground)
        self.outlines += self.rows.outlines
        self._outdated_by += self.rows.outdated_by
        for role in self._roles.values():
            self._outdated_by += role.outdated_by
            if of_role := [spawn for spawn in spawns if spawn.role is role]:
                # Every kind of event begins with "".
                self._outdated_by += () if role.outdated_by else ("",)
                self._plan_spawns(role, of_role, ground)
        used = {spawn.values.get("phase") for added in self.new_spawns.values() for spawn in added}
        for name in (name for name in self._phases.new if name in used):
            note = _("The phase “%(name)s” is new. Its spawns wait until you start it or give it a time.")
            self.summary.note(Outcome.NOTE, note % {"name": name}, ", ".join(files))

    def as_of(self, game: Game) -> "Plan":
        """This plan, or a new one if the set-up has changed since it was made."""
        return self.again() if self.is_outdated(game, self.game.last_event_number) else self

    def again(self) -> "Plan":
        return Plan(self.game, self.files, self.choices, self._progress)

    def is_outdated(self, game: Game, since: int, *, surely: bool = False) -> bool:
        """`surely` leaves out the roles that do not say what outdates them, for which any event may."""
        outdating = tuple(filter(None, self._outdated_by)) if surely else self._outdated_by
        kinds = game.events.filter(number__gt=since).order_by("number").values_list("kind", flat=True)
        return any(kind.startswith(outdating) for kind in kinds)

    def require_valid(self) -> None:
        more = self._problem_count - len(self._problems)
        rest = [_("and %(count)s more problems") % {"count": more}] if more else []
        if self._problems:
            raise ValidationError(self._problems + rest)

    def _check_layers(self) -> None:
        if not self.choices.only_layers:
            return
        names = [point.layer for found in self.files.values() for point in found.points]
        names += [shape.layer for found in self.files.values() for shape in found.shapes]
        known = {name_key(name): name for name in dict.fromkeys(names) if name}
        for wanted in self.choices.only_layers:
            if name_key(wanted) not in known:
                missing = _("There is no layer “%(name)s”. Layers: %(known)s.")
                missing %= {"name": wanted, "known": ", ".join(known.values()) or "-"}
                self._problem(", ".join(self.files), missing)

    def _check_usable(self, file: str, found: Found) -> None:
        points = {self.choices.role_of(point) for point in found.points}
        shapes = {self.choices.role_of(shape) for shape in found.shapes}
        counts = {
            name: sum(self.choices.of_layer(thing).role != LEAVE_OUT for thing in things)
            for name, things in (("points", found.points), ("shapes", found.shapes))
        } | {"other": len(found.left_out)}
        holds = _("Points: %(points)s. Outlines: %(shapes)s. Other things: %(other)s.") % counts
        if "" in points | shapes:
            ask = with_flag(_("Say what to import it as."), f"--as {', '.join(self._roles)}, boundary, no-go")
            self._problem(file, f"{ask} {holds}")
        elif (
            self.choices.role
            and not found.bad_rows
            and not any(one.role for one in self.choices.layers.values())
            and self.choices.role not in (points if self.choices.role in self._roles else shapes)
            and self.choices.role not in points & catalogue().outline_roles.keys()
        ):
            nothing = _("Nothing in it can be imported as %(role)s.") % {"role": role_word(self.choices.role)}
            self._problem(file, f"{nothing} {holds}")

    def _role_for(self, file: str, thing: FoundPoint | FoundShape) -> str | None:
        """The role to import it in, if there is one. What is for an `OutlineRole` goes to `rows` instead."""
        role, is_point = self.choices.role_of(thing), isinstance(thing, FoundPoint)
        if role is None and self.choices.of_layer(thing).role == LEAVE_OUT:
            self._leave_out(
                file,
                thing,
                _("in the layer “%(name)s”") % {"name": thing.layer} if thing.layer else _("in no layer"),
            )
        elif role is None:
            self._leave_out(file, thing, _("marked as %(role)s") % {"role": role_word(thing.role)})
        elif role in catalogue().outline_roles:
            self.rows.take(file, thing, catalogue().outline_roles[role])
            return None
        elif role and (role in self._roles) != is_point:
            self._leave_out(file, thing, _("a point") if is_point else _("a polygon"))
            return None
        return role

    def _outlines_in(self, file: str, found: Found) -> list[Outline]:
        outlines = []
        for shape in self._progress.each(_("Checking outlines"), found.shapes):
            role = self._role_for(file, shape)
            if role is None:
                continue
            area = Area(
                game=self.game, kind=role or AreaRole.BOUNDARY, name=shape.name, geometry=shape.geometry
            )
            try:
                area.clean_fields(exclude=["game"])
            except ValidationError as error:
                self._bad_row(file, LeftOut(shape.where, " ".join(error.messages), shape.name))
                continue
            self.outlines.append(shape.geometry)
            if role:
                outlines.append(Outline(file, shape.where, area))
        return outlines

    def _spawns_in(self, file: str, found: Found) -> list[Spawn]:
        spawns = []
        for point in self._progress.each(_("Checking points"), found.points):
            if role := self._role_for(file, point):
                try:
                    spawn = spawn_from(
                        file, point, self._roles[role], self.choices, self._teams, self._phases
                    )
                except BadValue as error:
                    self.refused.append(point.place)
                    self._bad_row(file, LeftOut(point.where, str(error), point.name))
                    continue
                spawn = spawn._replace(type_name=self._type_names[spawn.role].spelling_of(spawn.type_name))
                if faults := " ".join(faults_of(spawn)):
                    self._refuse(spawn, faults)
                else:
                    spawns.append(spawn)
        self._note_columns(file, spawns)
        return spawns

    def _note_columns(self, file: str, spawns: list[Spawn]) -> None:
        given = {
            role: {name for spawn in spawns if spawn.role is role for name in spawn.point.settings}
            for role in self._roles.values()
            if any(spawn.role is role for spawn in spawns)
        }
        for note in (note for one, columns in given.items() for note in one.notes(columns)):
            self.summary.note(Outcome.NOTE, note, file)
        for one, columns in given.items():
            ignored = {name for spawn in spawns if spawn.role is one for name in ignored_columns(spawn)}
            if unused := [*unused_columns(one, columns), *sorted(ignored)]:
                names = {"role": role_word(one.name), "names": ", ".join(map(column_word, unused))}
                self.summary.note(Outcome.NOTE, _("Not used for %(role)s: %(names)s.") % names, file)

    def _plan_areas(self, outlines: list[Outline]) -> Ground:
        """Returns the ground as it will be."""
        areas, known, seen = list(self.game.areas.all()), OutlineIndex(), OutlineIndex()
        for area in areas:
            known.add(area.kind, area.geometry)
        added = []
        for outline in outlines:
            area = outline.area
            if known.has(area.kind, area.geometry):
                self.summary.note(Outcome.PRESENT, str(outline), outline.file)
            elif seen.has(area.kind, area.geometry):
                self._leave_out(outline.file, LeftOut(outline.where, "", area.name), _("a repeated outline"))
            else:
                seen.add(area.kind, area.geometry)
                added.append(outline)
                self.summary.note(Outcome.ADDED, str(outline), outline.file)
        self.new_areas = [outline.area for outline in added]
        ground = ground_from(areas + self.new_areas)
        if added:
            self._note_misfits(added, ground_from(areas), ground)
        return ground

    def _note_misfits(self, added: list[Outline], before: Ground, ground: Ground) -> None:
        for outline in added:
            # A new boundary is never far from itself.
            against = before if outline.area.kind == AreaRole.BOUNDARY else ground
            if reason := why_far(against, first_corner(outline.area.geometry)):
                self.summary.note(Outcome.NOTE, f"{outline}: {reason}", outline.file)
        files = ", ".join(dict.fromkeys(outline.file for outline in added))
        standing = (pair for system in declared() for pair in system.standing(self.game.pk))
        forbidden = ((spawn, place) for spawn, place in standing if not ground.allows(place))
        for spawn, place in dict(pair for pair in forbidden if not moves_by_itself(*pair)).items():
            self.summary.note(Outcome.STRANDED, f"{spawn}: {why_refused(ground, place)}", files)

    def _plan_spawns(self, role: PointRole, spawns: list[Spawn], ground: Ground) -> None:
        known = spawns_in(self.game, role)
        seen: PlaceIndex[Spawn] = PlaceIndex()
        types, now = set(self._type_names[role].in_game), timezone.now()
        for spawn in self._progress.each(_("Comparing with the game"), spawns):
            place = spawn.point.place
            present = list(known.near(type_key(spawn.type_name), place))
            earlier = list(seen.near(spawn.type_name, place))
            # An export lists a place twice only if its game has two spawns there.
            twins = sum(one.file == spawn.file for one in earlier) if spawn.point.role else 0
            is_another = twins >= max(len(present), 1) and twins == len(earlier)
            if present and not is_another:
                if spawn.point.role:
                    seen.add(spawn.type_name, place, spawn)
                same = any(spawn.values.items() <= values.items() for values in present)
                self.summary.note(Outcome.PRESENT if same else Outcome.DIFFERENT, str(spawn), spawn.file)
            elif earlier and not is_another:
                first = earlier[0]
                repeat = _("the same type and position as %(file)s, %(where)s")
                self._leave_out(
                    spawn.file, spawn.point, repeat % {"file": first.file, "where": first.point.where}
                )
            elif not (role.anywhere or ground.allows(place)):
                # Measuring the distance is slow, so only the first problems get it.
                is_early = len(self.refused) < MAX_PROBLEMS
                self._refuse(
                    spawn, why_refused(ground, place) if is_early else _("It stands on forbidden ground.")
                )
            elif reason := role.why_not(spawn.values, self.game, now):
                self._refuse(spawn, reason)
            else:
                seen.add(spawn.type_name, place, spawn)
                self.new_spawns[role].append(spawn)
                self.summary.note(Outcome.ADDED, str(spawn), spawn.file)
                if role.anywhere and (far := why_far(ground, place)):
                    self.summary.note(Outcome.NOTE, f"{spawn}: {far}", spawn.file)
                if role.type_model and spawn.type_name not in types:
                    types.add(spawn.type_name)
                    self._note_new_type(spawn)
        try:
            role.check_count(self.game, len(self.new_spawns[role]))
        except ValidationError as error:
            self._problem(", ".join(self.files), " ".join(error.messages))

    def _note_new_type(self, spawn: Spawn) -> None:
        """Once, although two roles may draw their types from one table."""
        key = (spawn.role.type_model._meta.concrete_model, spawn.type_name)
        if key not in self._new_types:
            self._new_types.add(key)
            self.summary.note(Outcome.NEW_TYPE, spawn.type_name, spawn.file)

    def _leave_out(self, file: str, thing: FoundPoint | FoundShape | LeftOut, why: str) -> None:
        self.summary.note(Outcome.LEFT_OUT, str(LeftOut(thing.where, why, thing.name)), file)

    def _refuse(self, spawn: Spawn, reason: str) -> None:
        self.refused.append(spawn.point.place)
        self._bad_row(spawn.file, LeftOut(spawn.point.where, reason, spawn.point.name))

    def _bad_row(self, file: str, row: LeftOut) -> None:
        if self.choices.skip_bad_rows:
            self.summary.note(Outcome.SKIPPED, str(row), file)
        else:
            self._problem(f"{file}, {row.where}", row.what)

    def _problem(self, where: str, reason: str) -> None:
        self._problem_count += 1
        if self._problem_count <= MAX_PROBLEMS:
            self._problems.append(f"{where}: {reason}")
