"""Finds a KMZ's ground overlays: their pictures, and where their corners lie."""

import math
import posixpath
import unicodedata
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import shapely
from defusedxml import DefusedXmlException, ElementTree
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, UnidentifiedImageError

from world.maps.grid import MAX_LATITUDE, project

SIGNATURE = b"PK"
MAX_OVERLAYS = 2000
MAX_KML_BYTES = 10 * 1024 * 1024
MAX_PICTURE_BYTES = 100 * 1024 * 1024
MAX_UNPACKED_BYTES = 1024 * 1024 * 1024
MAX_PICTURE_PIXELS = 80_000_000
MAX_PIXELS = 600_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP")


@dataclass
class Overlay:
    member: ZipInfo
    # Projected, clockwise from the picture's top left.
    corners: list[tuple[float, float]]
    size: tuple[int, int]
    order: float


def overlays(archive: ZipFile) -> list[Overlay]:
    """In the order of drawing."""
    members = {_plain(one.filename): one for one in archive.infolist() if "__MACOSX" not in one.filename}
    documents = {name: one for name, one in members.items() if name.endswith(".kml")}
    if (
        sum(one.file_size for one in members.values()) > MAX_UNPACKED_BYTES
        or sum(one.file_size for one in documents.values()) > MAX_KML_BYTES
    ):
        raise ValidationError(_("It unpacks to too much: the limits are 1 GB, and 10 MB of KML."))
    elements = [
        (name, element)
        for name, member in documents.items()
        for element in _parse(archive, member).iterfind(".//{*}GroundOverlay")
    ]
    # What was unticked in Google Earth is left out, unless that is all there is.
    elements = [one for one in elements if _text(one[1], "visibility") not in ("0", "false")] or elements
    if not elements:
        raise ValidationError(_("It has no ground overlay. Places and areas go in under “Import a file”."))
    if len(elements) > MAX_OVERLAYS:
        raise ValidationError(_("It has more than 2,000 overlays. Export it as MBTiles."))
    found, pixels, unpacked = [], 0, 0
    for document, element in elements:
        member = _picture_of(element, document, members)
        size = picture(archive, member).size
        pixels, unpacked = pixels + size[0] * size[1], unpacked + member.file_size
        if pixels > MAX_PIXELS or unpacked > MAX_UNPACKED_BYTES:
            raise ValidationError(
                _("Its pictures add up to over 600 megapixels or 1 GB. Export it as MBTiles.")
            )
        try:
            found.append(Overlay(member, _corners(element), size, float(_text(element, "drawOrder") or 0)))
        except (ValueError, IndexError) as error:
            raise ValidationError(
                _("The overlay %(name)s has no usable position.") % {"name": member.filename}
            ) from error
    return sorted(found, key=lambda overlay: overlay.order)


def picture(archive: ZipFile, member: ZipInfo) -> Image.Image:
    """Not decoded yet."""
    name = {"name": member.filename}
    too_large = ValidationError(_("The picture %(name)s has over 80 megapixels or 100 MB.") % name)
    if member.file_size > MAX_PICTURE_BYTES:
        raise too_large
    try:
        image = Image.open(BytesIO(_unpack(archive, member)), formats=FORMATS)
    except UnidentifiedImageError as error:
        raise ValidationError(_("%(name)s is not a picture that can be read.") % name) from error
    except Image.DecompressionBombError as error:
        raise too_large from error
    if image.width * image.height > MAX_PICTURE_PIXELS:
        raise too_large
    return image


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    # The other methods, and a read with no size, unpack without a bound.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValidationError(_("It is packed in an unusual way. Save it again as KMZ."))
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _parse(archive: ZipFile, member: ZipInfo) -> Element:
    try:
        return ElementTree.fromstring(_unpack(archive, member).lstrip())
    except (ParseError, DefusedXmlException, LookupError) as error:
        details = {"name": member.filename, "cause": error}
        raise ValidationError(_("%(name)s in it is not valid KML (%(cause)s).") % details) from error


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/"))).lower()


def _text(element: Element, *path: str) -> str:
    return (element.findtext("/".join(f"{{*}}{tag}" for tag in path)) or "").strip()


def _picture_of(element: Element, document: str, members: dict[str, ZipInfo]) -> ZipInfo:
    href = _text(element, "Icon", "href")
    for name in (href, unquote(href)):
        for base in (posixpath.dirname(document), ""):
            if member := members.get(_plain(posixpath.join(base, name))):
                return member
    raise ValidationError(_("The picture “%(name)s” is not inside the file.") % {"name": href[:200]})


def _corners(element: Element) -> list[tuple[float, float]]:
    if quad := _text(element, "LatLonQuad", "coordinates"):
        points = [point.split(",") for point in ",".join(map(str.strip, quad.split(","))).split()]
        # KML goes counter-clockwise from the bottom left.
        places = [(float(point[1]), float(point[0])) for point in reversed(points[:4])]
    else:
        places = _box_corners(element)
    if len(places) < 4 or not all(abs(north) <= MAX_LATITUDE and abs(east) <= 360 for north, east in places):
        raise ValueError
    corners = [project(*place) for place in places]
    outline = shapely.Polygon(corners)
    if not (outline.is_valid and 0 < outline.convex_hull.area < outline.area * 1.0001):
        raise ValueError
    return corners


def _box_corners(element: Element) -> list[tuple[float, float]]:
    sides = ("north", "south", "east", "west")
    north, south, east, west = (float(_text(element, "LatLonBox", side)) for side in sides)
    if north <= south or east <= west:
        raise ValueError
    latitude, longitude = (north + south) / 2, (east + west) / 2
    # The box turns on the ground, counter-clockwise about its middle.
    turn = math.radians(float(_text(element, "LatLonBox", "rotation") or 0))
    squeeze = math.cos(math.radians(latitude))
    offsets = [
        complex(right * (east - longitude) * squeeze, up * (north - latitude))
        * complex(math.cos(turn), math.sin(turn))
        for right, up in ((-1, 1), (1, 1), (1, -1), (-1, -1))
    ]
    return [(latitude + offset.imag, longitude + offset.real / squeeze) for offset in offsets]
