"""What people call their columns and properties, in English, German and Ukrainian."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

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
    "x": "easting rechtswert ostwert x xcoord pointx",
    "y": "northing hochwert nordwert y ycoord pointy",
    "delay": "delay respawndelay respawndelayminutes delayminutes delaymin verzögerung verzoegerung "
    "wartezeit затримка",
    "radius": "radius respawnradius respawnradiusmeters radiusmeters radiusm umkreis радіус",
    "respawn_enabled": "respawnenabled",
    "starts_at": "startsat",
    "expires_at": "expiresat",
    "respawn_seconds": "respawnseconds",
    "respawn_jitter_seconds": "respawnjitterseconds",
    "played_by_actor": "playedbyactor",
    "enabled": "enabled",
    "max_respawns": "maxrespawns",
    "zonekeeper_role": "zonekeeperrole",
}
COLUMN_ROLES = (*_HEADERS, SKIP)
POSITION_ROLES = ("lat", "lng", "latlng", "lnglat", "wkt", "x", "y")

_ROLES = {word: (role, rank) for role, words in _HEADERS.items() for rank, word in enumerate(words.split())}
# A header in any other unit, such as "Radius (km)" or "Longitude (W)", does not get the role.
_DEGREES = {"", "deg", "degrees", "decimal", "decimaldegrees", "dd", "dms", "wgs84", "grad", "град"}
_UNITS = {
    "lat": _DEGREES | {"n", "y"},
    "lng": _DEGREES | {"e", "o", "x"},
    "latlng": _DEGREES | {"latlng", "latlon", "latlong"},
    "delay": {"min", "mins", "minutes", "minuten", "хв"},
    "radius": {"m", "meter", "meters", "metres", "м"},
    "x": {"m"},
    "y": {"m"},
}


def role_of(header: str) -> tuple[str, int]:
    """The role and its rank; SKIP for a header that means nothing here."""
    return _role_of(header) if len(header) <= 60 else (SKIP, 0)


@lru_cache(maxsize=1024)
def _role_of(header: str) -> tuple[str, int]:
    word, _bracket, unit = unicodedata.normalize("NFKC", header).lower().replace("[", "(").partition("(")
    role, rank = _ROLES.get(_letters(word), (SKIP, 0))
    return (role, rank) if not unit or _letters(unit) in _UNITS.get(role, ()) else (SKIP, 0)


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
