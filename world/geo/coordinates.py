"""Reads coordinates as people type and paste them."""

import re
from contextlib import suppress
from typing import Literal

from django.utils.translation import gettext as _

from world.geo.geometry import Place
from world.geo.grids import GridError, read_grid
from world.geo.map_links import find_link, positions_in

Axis = Literal["latitude", "longitude"]
LIMITS: dict[Axis, int] = {"latitude": 90, "longitude": 180}
MAX_LENGTH = 100

_LOOKALIKES = str.maketrans("−–º˚′’´`″”“", "--°°''''\"\"\"")
# East Asian keyboards type the full-width forms of ASCII.
_LOOKALIKES |= {code + 0xFEE0: code for code in range(0x21, 0x7F)}
# German and Ukrainian letters and abbreviations, such as "n. Br.".
_COMPASS_WORDS = {
    "N": r"NORTH|NORD|N\. ?BR?|ПН\.?(?: ?Ш)?",
    "S": r"SOUTH|SÜD|S\. ?BR?|ПД\.?(?: ?Ш)?",
    "E": r"EAST|OST|[OÖ]\. ?L|O|СХ\.?(?: ?Д)?",
    "W": r"WEST|W\. ?L|ЗА?Х\.?(?: ?Д)?",
}
_COMPASS = re.compile(
    "|".join(
        rf"(?<![^\W\d])(?P<{letter}>{words})(?![^\W\d])(?:\.(?!\d))?"
        for letter, words in _COMPASS_WORDS.items()
    )
)
_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_PLAIN = re.compile(r"-?\d{1,3}\.\d{1,20}", re.ASCII)
_DECIMAL = re.compile(rf"[+-]?{_NUMBER}E[+-]?\d+", re.ASCII)
_ANGLE = re.compile(
    rf"""(?P<before>[NSEW])?\ ?(?P<sign>[+-])?(?P<degrees>{_NUMBER})
    (?:(?:\ ?[°:D]\ ?|\ )(?P<minutes>{_NUMBER})
        (?:(?:\ ?[':]\ ?|\ )(?P<seconds>{_NUMBER})\ ?"?|\ ?')?
    |\ ?°)?\ ?(?P<after>[NSEW])?""",
    re.VERBOSE | re.ASCII,
)


class CoordinateError(ValueError):
    """Its text is fit to show to the person who typed the value."""


class NotationError(CoordinateError):
    """The text is a link or a grid reference, but gives no position."""


def parse_coordinate(text: str, axis: Axis) -> float:
    """One latitude or longitude: `50.123`, `50,123`, `50°07'22.8"N`, `N 50 7.38`."""
    # Files hold this form by the hundred thousand.
    if _PLAIN.fullmatch(text):
        return in_range(float(text), axis)
    angle = _read_angle(_tidy(text))
    if angle is None:
        raise CoordinateError(
            _("“%(text)s” is not a coordinate. Write it like 50.123 or 50°07'23\"N.") % {"text": text[:40]}
        )
    value, named_axis = angle
    if named_axis not in (None, axis):
        message = (
            _("“%(text)s” is not a latitude.") if axis == "latitude" else _("“%(text)s” is not a longitude.")
        )
        raise CoordinateError(message % {"text": text})
    return in_range(value, axis)


def parse_pair(text: str, *, longitude_first: bool = False) -> Place:
    """A whole position: UTM, MGRS, a link to a map, or `50.123, 30.456`.

    Latitude is first unless compass letters say otherwise.
    """
    if link := find_link(text):
        return _from_link(link)
    try:
        if place := read_grid(_plain(text)):
            return place
    except GridError as error:
        raise NotationError(str(error)) from error
    return _from_angles(text, longitude_first)


def _from_link(link: str) -> Place:
    for position in positions_in(link):
        with suppress(CoordinateError):
            return _from_angles(position, longitude_first=False)
    raise NotationError(
        _(
            "This link holds no position, and short links are never followed. Open it, then paste "
            "the coordinates of the place, or the full address from Google Maps, Apple Maps or OpenStreetMap."
        )
    )


def _from_angles(text: str, longitude_first: bool) -> Place:
    readings = _read_pairs(_tidy(text).strip("()[] "), longitude_first)
    if len(readings) != 1:
        raise CoordinateError(
            _("“%(text)s” is not clearly a latitude and a longitude. Write them like 50.123, 30.456.")
            % {"text": text[:60]}
        )
    latitude, longitude = readings.pop()
    return Place(in_range(latitude, "latitude"), in_range(longitude, "longitude"))


def in_range(value: float, axis: Axis) -> float:
    if not abs(value) <= LIMITS[axis]:
        message = (
            _("A latitude lies between -90 and 90, not at %(value)s.")
            if axis == "latitude"
            else _("A longitude lies between -180 and 180, not at %(value)s.")
        )
        raise CoordinateError(message % {"value": f"{value:.10g}"})
    return value


def _tidy(text: str) -> str:
    return _COMPASS.sub(lambda match: match.lastgroup or "", _plain(text))


def _plain(text: str) -> str:
    if len(text) > MAX_LENGTH:
        return ""
    return " ".join(text.translate(_LOOKALIKES).replace("''", '"').upper().split())


def _read_angle(text: str) -> tuple[float, Axis | None] | None:
    if _DECIMAL.fullmatch(text):
        return float(text.replace(",", ".")), None
    match = _ANGLE.fullmatch(text)
    if not match or sum(bool(match[part]) for part in ("before", "after", "sign")) > 1:
        return None
    written = [match[part].replace(",", ".") for part in ("degrees", "minutes", "seconds") if match[part]]
    parts = [float(part) for part in written]
    if any("." in part for part in written[:-1]) or any(part >= 60 for part in parts[1:]):
        return None
    letter = match["before"] or match["after"]
    # Without a letter or a degree sign, "50 30" is more likely two coordinates than one.
    if len(parts) > 1 and not letter and not re.search("[°:D]", text):
        return None
    value = sum(part / 60**index for index, part in enumerate(parts))
    axis: Axis | None = None if not letter else "latitude" if letter in "NS" else "longitude"
    return (-value if match["sign"] == "-" or letter in ("S", "W") else value), axis


def _read_pairs(text: str, longitude_first: bool) -> set[tuple[float, float]]:
    """Every way to cut the text into two angles, at the clearest kind of separator that gives one."""
    for separator in (r" ?[;/|] ?", r" ?, ", r" |(?<=[NSEW])(?=\d)|(?<=\d)(?=[EW]\d)", r","):
        readings = set()
        for cut in re.finditer(separator, text):
            first, second = _read_angle(text[: cut.start()]), _read_angle(text[cut.end() :])
            if first is None or second is None:
                continue
            axes = (first[1], second[1])
            if axes == ("longitude", "latitude") or (longitude_first and axes == (None, None)):
                readings.add((second[0], first[0]))
            elif axes in (("latitude", "longitude"), (None, None)):
                readings.add((first[0], second[0]))
        if readings:
            # "47,1234" is one number with a decimal comma, never 47 and 1234.
            return set() if re.fullmatch(r"[+-]?\d+,\d+", text) else readings
    return set()
