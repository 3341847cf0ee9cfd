"""Checks the values in a file, and collects every problem so that they are reported at once."""

import difflib
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Nobody reads more, and a wrong file of 20 MB could have millions.
MAX_PROBLEMS = 1000
MAX_NAME = 100

# "1,5" has a decimal comma. "1,500" could be either, and is refused.
_NUMBER = re.compile(r"[+-]?([0-9]{1,15}(\.[0-9]*|,(?![0-9]{3}$)[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")


class Number(NamedTuple):
    """A numeric field, under the name that definitions have for it."""

    name: str
    limits: tuple[int, int]
    whole: bool = False
    required: bool = False


def shown(value: Any) -> str:
    """Short, and safe to print."""
    if isinstance(value, dict | list):
        return "{…}" if isinstance(value, dict) else "[…]"
    if isinstance(value, int) and value.bit_length() > 128:
        return "…"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 40 else f"{text[:40]}…"


def nearest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    return next(iter(difflib.get_close_matches(word[:40].lower(), list(known), 1, cutoff)), None)


class Checker:
    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.problems: list[str] = []

    def report(self, where: str, problem: str) -> None:
        place = f"{self.file_name}, {where}" if where else self.file_name
        self.problems.append(f"{place}: {problem}")
        if len(self.problems) >= MAX_PROBLEMS:
            self.problems.append(_("%(file)s: the rest was not checked.") % {"file": self.file_name})
            self.finish()

    def finish(self) -> None:
        if self.problems:
            raise ValidationError(list(self.problems))

    def unknown_key(self, where: str, key: str, known: Collection[str]) -> str | None:
        """Reports it, and returns the key that was probably meant."""
        meant = nearest(key, known)
        if meant:
            problem = _("unknown key %(key)s. Did you mean '%(known)s'?")
        else:
            problem = _("unknown key %(key)s. The keys are: %(known)s.")
        self.report(where, problem % {"key": shown(key), "known": meant or ", ".join(known)})
        return meant

    def number(self, where: str, key: str, value: Any, field: Number) -> Any:
        """None if it was reported."""
        number = value
        if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
            number = float(value.replace(",", "."))
        low, high = field.limits
        if isinstance(number, bool) or not isinstance(number, int | float):
            problem = _("%(key)s must be a number, not %(value)s.")
        elif not low <= number <= high:
            problem = _("%(key)s must be from %(low)s to %(high)s, not %(value)s.")
        elif field.whole and number != int(number):
            problem = _("%(key)s must be a whole number, not %(value)s.")
        else:
            return int(number) if field.whole else float(number)
        self.report(where, problem % {"key": key, "value": shown(value), "low": low, "high": high})
        return None

    def name(self, where: str, value: Any) -> str:
        if not isinstance(value, str):
            self.report(where, _("a name must be text in quotes, not %(value)s.") % {"value": shown(value)})
        elif len(value.strip()) > MAX_NAME or re.search(r"[\x00-\x1f\x7f]", value.strip()):
            self.report(where, _("a name is one line of at most %(limit)s characters.") % {"limit": MAX_NAME})
        else:
            return value.strip()
        return ""

    def record(
        self,
        where: str,
        given: Mapping[str, Any],
        fields: Mapping[str, Number],
        places: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """The values by field name, None for each that was reported. `places` locates single keys."""
        values: dict[str, Any] = {}
        mistyped = set()
        for key, value in given.items():
            place = places[key] if places else where
            if key not in fields:
                if meant := self.unknown_key(place, key, fields):
                    mistyped.add(fields[meant].name)
            elif fields[key].name in values:
                self.report(place, _("%(key)s repeats a value that is already given.") % {"key": key})
            else:
                values[fields[key].name] = self.number(place, key, value, fields[key])
        for key, field in fields.items():
            if field.name in mistyped:
                values.setdefault(field.name, None)
            elif field.required and field.name not in values:
                self.report(where, _("%(key)s is missing.") % {"key": key})
                values[field.name] = None
        return values
