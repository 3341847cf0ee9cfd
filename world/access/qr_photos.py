"""Reads the QR codes in a photo, for a phone that cannot. The photo is not kept."""

from base64 import b64decode
from io import BytesIO
from threading import BoundedSemaphore

import zxingcpp
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from ninja.errors import Throttled
from PIL import Image

LONGEST_SIDE = 1600
WAIT_SECONDS = 2

# A crowd back at base camp must leave the processor to the game.
_readers = BoundedSemaphore(2)


def texts_in(photo: str) -> list[str]:
    """Of a JPEG in base64, from its middle outwards."""
    if not _readers.acquire(timeout=WAIT_SECONDS):
        raise Throttled(wait=1)
    try:
        return _read_codes(_open(photo))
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
