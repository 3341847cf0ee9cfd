"""Turns UTM and MGRS references into places."""

import re
import warnings
from functools import cache

from django.utils.translation import gettext as _
from mgrs import MGRS
from mgrs.core import MGRSError
from pyproj import Proj

from world.geo.geometry import Place

# Each is 8° high, from 80° south; the last is 12°.
_BANDS = "CDEFGHJKLMNPQRSTUVWX"
_BAND_MARGIN_DEGREES = 0.5
_HEMISPHERES = dict.fromkeys(
    ["N", "NORTH", "NORTHERN", "NORD", "NÖRDLICH", "ПН", "ПІВНІЧ", "ПІВНІЧНА"], False
)
_HEMISPHERES |= dict.fromkeys(
    ["SOUTH", "SOUTHERN", "SÜD", "SUED", "SÜDLICH", "ПД", "ПІВДЕНЬ", "ПІВДЕННА"], True
)
_ZONE = r"(?:UTM:? ?)?(?:ZONE:? ?)?([0-9]{1,2}) ?([A-ZÖÜА-ЯІ]{0,8})"
_UTM = re.compile(
    # A comma between digits is decimal.
    rf"{_ZONE}(?!(?<=[0-9]),[0-9])[ ,;]+(?:[EO]:? ?)?([0-9]{{6,8}}(?:[.,][0-9]{{1,9}})?)(?: ?M)?(?: ?[EO])?"
    r"[ ,;/]+(?:N:? ?)?([0-9]{1,8}(?:[.,][0-9]{1,9})?)(?: ?M)?(?: ?([NS]))?"
)
_MGRS = re.compile(r"(?:MGRS:? ?)?([0-9]{1,2}) ?([A-Z]) ?([A-Z]{2}) ?([0-9]+)(?: ([0-9]+))?")


class GridError(ValueError):
    """Its text is fit to show to the person who wrote the reference."""


def grid_of(text: str) -> str:
    """ "mgrs" or "utm", if the text has that form."""
    plain = " ".join(text[:100].upper().split())
    if (match := _MGRS.fullmatch(plain)) and len(match[4] + (match[5] or "")) >= 6:
        return "mgrs"
    return "utm" if (match := _UTM.fullmatch(plain)) and match[2] else ""


def is_band(text: str) -> bool:
    """Or a hemisphere."""
    return text.upper() in (*_BANDS, *_HEMISPHERES)


def read_grid(text: str) -> Place | None:
    """Takes upper case with single spaces. None if the text has the form of neither grid."""
    if match := _MGRS.fullmatch(text):
        return _from_mgrs(match)
    if match := _UTM.fullmatch(text):
        easting, northing = (float(number.replace(",", ".")) for number in match.group(3, 4))
        band = "SOUTH" if match[5] == "S" and match[2] in ("", "S") else match[2]
        return from_utm(match[1] + band, easting, northing)
    return None


def from_utm(zone: str, easting: float, northing: float) -> Place:
    """`zone` ends with its band or hemisphere: "36U", "36 north"."""
    match = re.fullmatch(_ZONE, zone.strip().upper())
    if not match or not 1 <= int(match[1]) <= 60 or match[2] not in (*_BANDS, *_HEMISPHERES):
        raise GridError(
            _("“%(text)s” is no UTM zone with its band. Write it like 36U.") % {"text": zone[:40]}
        )
    number, band = int(match[1]), match[2]
    # German surveys write the zone in front of the easting.
    if easting // 1_000_000 == number:
        easting %= 1_000_000
    if 100_000 <= easting <= 900_000 and 0 <= northing <= 10_000_000:
        # "S" is a band in the north, and also how many write the southern hemisphere.
        for reading in (band, "SOUTH") if band == "S" else (band,):
            projection = _projection(number, _HEMISPHERES.get(reading, reading < "N"))
            longitude, latitude = projection(easting, northing, inverse=True)
            if -80.5 <= latitude <= 84.5 and (reading in _HEMISPHERES or _is_in_band(latitude, reading)):
                return Place(latitude, longitude)
    raise GridError(
        _("%(x).10g, %(y).10g lie outside the UTM zone %(zone)s. Check it, and that east comes first.")
        % {"x": easting, "y": northing, "zone": f"{number}{band}"}
    )


def _from_mgrs(match: re.Match[str]) -> Place:
    zone, band, square, first, second = match.groups("")
    if len(first + second) in (6, 8, 10) and len(second) in (0, len(first)) and band in _BANDS:
        try:
            with warnings.catch_warnings():
                # It only warns of a square outside its band, which is refused below.
                warnings.simplefilter("ignore", RuntimeWarning)
                place = Place(*MGRS().toLatLon(f"{zone:0>2}{band}{square}{first}{second}"))
        except MGRSError:
            pass
        else:
            if _is_in_band(place.latitude, band):
                return place
    raise GridError(
        _("“%(text)s” is no MGRS position of 6, 8 or 10 digits. Write it like 36U UA 18155 55406.")
        % {"text": match[0][:40]}
    )


def _is_in_band(latitude: float, band: str) -> bool:
    south = -80 + 8 * _BANDS.index(band)
    north = south + (12 if band == "X" else 8)
    return south - _BAND_MARGIN_DEGREES <= latitude <= north + _BAND_MARGIN_DEGREES


@cache
def _projection(zone: int, is_south: bool) -> Proj:
    return Proj(proj="utm", zone=zone, south=is_south, ellps="WGS84")
