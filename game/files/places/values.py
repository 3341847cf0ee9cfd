"""Reads the name and the settings that a file gives for a place."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from game.files.catalogue import catalogue
from game.files.places.times import TimeError, read_time
from game.files.places.wording import column_word
from world.files.checking import MAX_NAME, shown
from world.files.columns import Holds

# A spawn's note or an area's name, as long as the admin allows.
MAX_PLACE_NAME = 200

_YES = {"true", "yes", "y", "1", "on", "x", "ja", "wahr", "так", "істина"}
_NO = {"false", "no", "n", "0", "off", "nein", "falsch", "ні", "хибність"}

_NUMBER = re.compile(r"([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[+-]?[0-9]{1,3})?)\s*(\D*)")
_GROUP_MARK = re.compile(r"(?<=[0-9])[ \xa0\u202f'’](?=[0-9]{3}(?![0-9]))")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
# A typeset minus, and full-width characters. NFKC would also turn "5²" into 52.
_PLAIN = {ord("−"): ord("-")} | {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


class BadValue(ValueError):
    """Its text is fit to show to the person who made the file."""


def read_name(text: str, limit: int = MAX_NAME) -> str:
    name = text.strip()
    if not name.isprintable():
        name = " ".join(filter(None, (part.strip() for part in re.split(r"[\t\r\n]", name))))
    # Macs write "ü" as two characters, which would match no type's name.
    name = unicodedata.normalize("NFC", name) if len(name) <= 4 * limit else name
    if len(name) > limit or _UNPRINTABLE.search(name):
        raise BadValue(
            _("%(value)s is no name. A name is at most %(limit)s printable characters.")
            % {"value": shown(name), "limit": limit}
        )
    return name


def read_number(key: str, text: str, unit: str = "", dots_may_group: bool = False) -> float:
    plain = text.translate(_PLAIN).strip().lower() if len(text) < 100 else ""
    match = _NUMBER.fullmatch(_GROUP_MARK.sub("", plain))
    if match and (not match[2] or re.fullmatch(unit, match[2])):
        grouped = _GROUPED.fullmatch(match[1])
        if grouped and (grouped[1] == "," or dots_may_group):
            raise BadValue(
                _("%(key)s %(value)s may have decimals or a thousands separator. Write it like 1500 or 1.5.")
                % {"key": key, "value": shown(text)}
            )
        number = float(match[1].replace(",", "."))
        if math.isfinite(number):
            return number
    raise BadValue(_("%(key)s must be a number, not %(value)s.") % {"key": key, "value": shown(text)})


def read_settings(
    fields: Mapping[str, str], dots_may_group: bool, localize: Callable[[str, datetime], datetime]
) -> tuple[dict[str, Any], list[str]]:
    """The settings by column name, and the problems."""
    settings: dict[str, Any] = {}
    problems = []
    known = catalogue()
    for key, written in fields.items():
        if key not in known.columns or not (text := written.strip()):
            continue
        column = known.columns[key]
        try:
            if column.holds is Holds.NUMBER:
                number = read_number(key, text, column.unit, dots_may_group)
                settings[key] = int(number) if number.is_integer() else number
            elif column.holds is Holds.FLAG:
                settings[key] = read_flag(key, text)
            elif column.holds is Holds.TEXT:
                # It is checked only by a role that has a use for it.
                settings[key] = text
            else:
                time = read_time(key, text)
                settings[key] = time if time.tzinfo else localize(key, time)
        except (BadValue, TimeError) as error:
            problems.append(str(error).replace(key, column_word(key), 1))
    for column in known.implied:
        if column.implied_by in fields:
            settings.setdefault(column.name, column.implied_by in settings)
    return settings, problems


def read_flag(key: str, text: str) -> bool:
    word = text.lower()
    if word in _YES or word in _NO:
        return word in _YES
    raise BadValue(_("%(key)s must be true or false, not %(value)s.") % {"key": key, "value": shown(text)})
