"""What people call their columns and properties, in English, German and Ukrainian."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

from game.files.catalogue import Catalogue, catalogue

SKIP = "-"

# Of two headers for one role, the earlier in its list wins.
_HEADERS = {
    "name": "name title label bezeichnung titel назва імя найменування spawnname pointname placename",
    "type": "type artifacttype artefacttype npctype typ artefakttyp тип",
    "lat": "latitude lat breitengrad breite geographischebreite geografischebreite широта gpslatitude "
    "decimallatitude",
    "lng": "longitude lng lon long längengrad laengengrad länge laenge geographischelänge geografischelänge "
    "довгота gpslongitude decimallongitude",
    "latlng": "latlng latlon latlong latitudelongitude coordinates coordinate coords koordinaten koordinate "
    "координати gps",
    "lnglat": "lnglat lonlat longlat longitudelatitude",
    "wkt": "wkt geometry geom thegeom wktgeom geometrie геометрія",
    "x": "easting rechtswert ostwert x xcoord pointx utmeast utmeasting utme utmx utmost utmrechtswert",
    "y": "northing hochwert nordwert y ycoord pointy utmnorth utmnorthing utmn utmy utmnord utmhochwert",
    "utm": "utm utmcoordinates utmkoordinaten utmposition координатиutm",
    "utm_zone": "utmzone zoneutm зонаutm gridzone zonenumber zone зона",
    "utm_band": "utmband latitudeband zoneletter band hemisphere hemisphäre halbkugel півкуля",
    "mgrs": "mgrs utmref usng mgrscoordinates mgrskoordinaten mgrsgrid координатиmgrs",
}
_MARK = "zonekeeper_role"
POSITION_ROLES = ("lat", "lng", "latlng", "lnglat", "wkt", "x", "y", "utm", "mgrs")
# They say where an x and a y in metres lie.
ZONE_ROLES = ("utm_zone", "utm_band")

# A header in any other unit, such as "Radius (km)" or "Longitude (W)", does not get the role.
_DEGREES = {"", "deg", "degrees", "decimal", "decimaldegrees", "dd", "dms", "wgs84", "grad", "град"}
_UNITS = {
    "lat": _DEGREES | {"n", "y"},
    "lng": _DEGREES | {"e", "o", "x"},
    "latlng": _DEGREES | {"latlng", "latlon", "latlong"},
    "x": {"m"},
    "y": {"m"},
    "utm": {"wgs84", "etrs89"},
    "mgrs": {"wgs84"},
}


def column_roles() -> tuple[str, ...]:
    columns = sorted(catalogue().columns.values(), key=lambda column: column.rare)
    return (*_HEADERS, *(column.name for column in columns), _MARK, SKIP)


def role_of(header: str) -> tuple[str, int]:
    """The role and its rank; SKIP for a header that means nothing here."""
    return _role_of(header, catalogue()) if len(header) <= 60 else (SKIP, 0)


@lru_cache(maxsize=1024)
def _role_of(header: str, known: Catalogue) -> tuple[str, int]:
    word, _bracket, unit = unicodedata.normalize("NFKC", header).lower().replace("[", "(").partition("(")
    role, rank = _roles_by_word(known).get(_letters(word), (SKIP, 0))
    units = known.columns[role].header_units.split() if role in known.columns else _UNITS.get(role, ())
    return (role, rank) if not unit or _letters(unit) in units else (SKIP, 0)


@cache
def _roles_by_word(known: Catalogue) -> dict[str, tuple[str, int]]:
    headers = {name: f"{_letters(name)} {column.synonyms}" for name, column in known.columns.items()}
    headers |= _HEADERS | {_MARK: _letters(_MARK)}
    roles = {word: (role, rank) for role, words in headers.items() for rank, word in enumerate(words.split())}
    # A column's own name is never another's synonym, or its export would not be read back.
    return roles | {_letters(name): (name, 0) for name in known.columns}


def _letters(text: str) -> str:
    return re.sub(r"[\W_ʼ]+", "", text)


def fields_of(properties: Mapping[str, str]) -> dict[str, str]:
    """A feature's properties by role."""
    fields: dict[str, str] = {}
    ranks: dict[str, int] = {}
    for key, value in properties.items():
        role, rank = role_of(key)
        if role != SKIP and (role not in ranks or rank < ranks[role]):
            fields[role], ranks[role] = value, rank
    return fields
