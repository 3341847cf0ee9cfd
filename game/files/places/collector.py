"""Gathers what a reader finds and every problem that it meets, within the limits."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NoReturn

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from game.files.catalogue import catalogue
from game.files.places.found import Found, FoundPoint, FoundShape, LeftOut, ReadOptions
from game.files.places.times import in_zone
from game.files.places.values import MAX_PLACE_NAME, BadValue, read_name, read_settings
from world.files.checking import MAX_NAME, Checker
from world.files.text import File, decode_any_size, encoding_of
from world.geo.coordinates import CoordinateError
from world.geo.geometry import Place
from world.geo.grids import GridError

MAX_POINTS = 100_000
MAX_DEPTH = 64
# What devices and geocaching sites write when they have no position.
NOWHERE = Place(0, 0)

# The texts that a file gives for one place, by column role.
Fields = Mapping[str, str]


class Collector:
    def __init__(self, file_name: str, options: ReadOptions) -> None:
        self.file_name = file_name
        self.options = options
        self.found = Found()
        # Where commas are decimal, "1.500" may be fifteen hundred.
        self.dots_may_group = False
        # The folder or layer that is being read.
        self.layer = ""
        self._checker = Checker(file_name)
        self._notes: set[str] = set()

    @contextmanager
    def reading(self, where: str, name: str = "") -> Iterator[None]:
        """A bad value is reported and ends only this record."""
        found = self.found
        sizes = len(found.points), len(found.shapes)
        try:
            yield
        except (BadValue, CoordinateError, GridError) as error:
            if self.options.skip_bad_rows:
                # A record of several places is skipped whole.
                del found.points[sizes[0] :], found.shapes[sizes[1] :]
                self._add(found.bad_rows, LeftOut(where, str(error), label(name)))
            else:
                self._checker.report(where, str(error))

    def refuse(self, where: str, problem: str) -> NoReturn:
        """For a problem after which nothing more can be read."""
        self._checker.report(where, problem)
        raise ValidationError(self._checker.problems)

    def refuse_count(self) -> NoReturn:
        self.refuse("", _("it holds more than %(limit)s places. Split it.") % {"limit": f"{MAX_POINTS:,}"})

    def refuse_depth(self, where: str = "") -> NoReturn:
        self.refuse(where, _("it is nested more than %(limit)s levels deep.") % {"limit": MAX_DEPTH})

    def decode(self, file: File, declared: str = "", usual: str = "") -> str:
        """Records the encoding for the summary, unless it is the format's `usual` one."""
        encoding = encoding_of(file, declared)
        if file.encoding or encoding != usual:
            self.found.encoding = encoding
        return decode_any_size(file._replace(encoding=encoding))

    def point(self, where: str, place: Place, fields: Fields) -> None:
        if place == NOWHERE:
            self.leave_out(where, _("at 0, 0, which means no position"), fields.get("name", ""))
            return
        settings, problems = read_settings(fields, self.dots_may_group, self._localize)
        if problems and self.options.skip_bad_rows:
            raise BadValue(" ".join(problems))
        for problem in problems:
            self._checker.report(where, problem)
        name = read_name(fields.get("name", ""), MAX_PLACE_NAME)
        type_name = read_name(fields.get("type", ""))
        self._add(
            self.found.points, FoundPoint(where, place, name, type_name, _role(fields), settings, self.layer)
        )

    def shape(self, where: str, geometry: dict[str, Any], fields: Fields) -> None:
        name = read_name(fields.get("name", ""), MAX_PLACE_NAME)
        own = {key: text for key, text in fields.items() if key in catalogue().outline_columns}
        settings, problems = read_settings(own, self.dots_may_group, self._localize)
        shape = FoundShape(where, geometry, name, _role(fields), self.layer, settings, tuple(problems))
        self._add(self.found.shapes, shape)

    def leave_out(self, where: str, what: str, name: str = "") -> None:
        self._add(self.found.left_out, LeftOut(where, what, label(name)))

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            self.found.notes.append(text)

    def result(self) -> Found:
        self._checker.finish()
        if not (self.found.points or self.found.shapes or self.found.left_out or self.found.bad_rows):
            self.note(_("The file holds no places."))
        return self.found

    def _localize(self, key: str, time: datetime) -> datetime:
        zone = self.options.zone or timezone.get_current_timezone()
        self.note(_("Times with no offset were read in the time zone %(zone)s.") % {"zone": zone})
        return in_zone(key, time, zone)

    def _add(self, items: list[Any], item: FoundPoint | FoundShape | LeftOut) -> None:
        if len(items) >= MAX_POINTS:
            self.refuse_count()
        items.append(item)


def label(text: str) -> str:
    """Any text from a file, made short and safe to print."""
    short = unicodedata.normalize("NFC", text.strip()[:MAX_NAME])
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", short).strip()


def _role(fields: Fields) -> str:
    return label(fields.get("zonekeeper_role", "")).lower()
