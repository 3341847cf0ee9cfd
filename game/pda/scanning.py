"""Reads the QR code in a photo, for a phone that cannot. The photo is not kept."""

from base64 import b64decode
from collections import defaultdict
from io import BytesIO
from threading import BoundedSemaphore, Lock
from uuid import UUID

import zxingcpp
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja import Router
from ninja.errors import Throttled
from PIL import Image
from pydantic import Field
from typing_extensions import TypedDict

from game.guards.rates import Bucket, Rate
from world.api.auth import PlayerRequest
from world.api.schemas import PlayerBody

LONGEST_SIDE = 1600
PHOTOS = Rate(per_second=1, burst=60)
WAIT_SECONDS = 2

router = Router(tags=["Playing"])
_buckets: dict[UUID, Bucket] = defaultdict(lambda: Bucket(PHOTOS))
_counting = Lock()
# A crowd back at base camp must leave the processor to the game.
_readers = BoundedSemaphore(2)


class PhotoBody(PlayerBody):
    photo: str = Field(description=f"A JPEG in base64, at most {LONGEST_SIDE} pixels a side.")


class Scanned(TypedDict):
    texts: list[str]


@router.post("scan", response=Scanned)
def scan_photo(request: PlayerRequest, body: PhotoBody) -> Scanned:
    """The texts of the QR codes in a photo, from its middle outwards. It changes nothing."""
    with _counting:
        is_allowed = _buckets[request.auth.pk].take()
    if not is_allowed or not _readers.acquire(timeout=WAIT_SECONDS):
        raise Throttled(wait=1)
    try:
        return {"texts": _read_codes(_open(body.photo))}
    finally:
        _readers.release()


def _open(encoded: str) -> Image.Image:
    try:
        photo = Image.open(BytesIO(b64decode(encoded, validate=True)), formats=["JPEG"])
        if max(photo.size) <= LONGEST_SIDE:
            return photo.convert("L")
    except (OSError, ValueError, Image.DecompressionBombError):
        pass
    message = _("Send a JPEG photo of at most %(pixels)d pixels a side.") % {"pixels": LONGEST_SIDE}
    raise ValidationError({"photo": message})


def _read_codes(photo: Image.Image) -> list[str]:
    def off_centre(code: zxingcpp.Barcode) -> int:
        one, other = code.position.top_left, code.position.bottom_right
        return int((one.x + other.x - photo.width) ** 2 + (one.y + other.y - photo.height) ** 2)

    codes = zxingcpp.read_barcodes(photo, formats=zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode))
    return [code.text for code in sorted(codes, key=off_centre)]
