"""Finds a KMZ's ground overlays: their pictures, and where their corners lie."""

import math
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import shapely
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
    # Red, green, blue and opacity, by which each pixel is multiplied.
    tint: tuple[int, ...]


def overlays(archive: ZipFile) -> list[Overlay]:
    """In the order of drawing."""
    members = {_plain(one.filename): one for one in archive.infolist() if "__MACOSX" not in one.filename}
    documents = {name: one for name, one in members.items() if name.endswith(".kml")}
    if (
        sum(one.file_size for one in members.values()) > MAX_UNPACKED_BYTES
        or sum(one.file_size for one in documents.values()) > MAX_KML_BYTES
    ):
        raise ValidationError(_("It unpacks to too much: the limits are 1 GB, and 10 MB of KML."))
    elements = _for_players({name: _parse(archive, member) for name, member in documents.items()})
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
            order = float(_text(element, "drawOrder") or 0)
            found.append(Overlay(member, _corners(element), size, order, _tint(element)))
        except (ValueError, IndexError) as error:
            raise ValidationError(
                _("The overlay %(name)s has no usable position.") % {"name": member.filename}
            ) from error
    return sorted(found, key=lambda overlay: overlay.order)


def _for_players(roots: dict[str, Element]) -> list[tuple[str, Element]]:
    """What was unticked in Google Earth may be the GM's own. It is left out, unless it is all there is."""
    every = [(name, one) for name, root in roots.items() for one in root.iter("GroundOverlay")]
    if not every:
        raise ValidationError(_("It has no ground overlay. Places and areas go in under “Import a file”."))
    linked = {_target(name, one) for name, root in roots.items() for one in root.iter("NetworkLink")}
    # A document that another links to is shown only through a link that is.
    waiting = [name for name in roots if name not in linked] or list(roots)[:1]
    shown, opened = set(), set(waiting)
    for name in waiting:
        for element in _ticked(roots[name]):
            shown.add(element)
            if element.tag == "NetworkLink" and (to := _target(name, element)) in roots and to not in opened:
                opened.add(to)
                waiting.append(to)
    if found := every if len(every) == 1 else [one for one in every if one[1] in shown]:
        return found
    raise ValidationError(
        _("All its overlays are hidden. Tick those that players may see, and save it again.")
    )


def _ticked(root: Element) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if _text(element, "visibility").lower() not in ("0", "false"):
            yield element
            waiting.extend(element)


def _target(document: str, link: Element) -> str:
    href = _text(link, "Link", "href") or _text(link, "Url", "href")
    return _plain(posixpath.join(posixpath.dirname(document), unquote(href)))


def _tint(element: Element) -> tuple[int, ...]:
    # KML writes it backwards: opacity, blue, green, red.
    colour = re.fullmatch("#?([0-9a-fA-F]{8})", _text(element, "color"))
    return tuple(reversed(bytes.fromhex(colour[1] if colour else "ffffffff")))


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
    """Without namespaces, since programs use prefixes that they do not declare."""

    def refuse_doctype(_name: str, system: str | None, _public: str | None, has_definitions: int) -> None:
        if system or has_definitions:
            raise expat.ExpatError("DTD")

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = lambda tag, _attributes: builder.start(tag.rpartition(":")[2], {})
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_unpack(archive, member).lstrip(), True)
        return builder.close()
    except (expat.ExpatError, LookupError) as error:
        details = {"name": member.filename, "cause": error}
        raise ValidationError(_("%(name)s in it is not valid KML (%(cause)s).") % details) from error


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/"))).lower()


def _text(element: Element, *path: str) -> str:
    return (element.findtext("/".join(path)) or "").strip()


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
