"""Reads the QR code in a photo, for a phone that cannot. The photo is not kept."""

from collections import defaultdict
from threading import Lock
from uuid import UUID

from ninja import Router
from ninja.errors import Throttled
from pydantic import Field
from typing_extensions import TypedDict

from world.access.qr_photos import LONGEST_SIDE, texts_in
from world.access.rates import Bucket, Rate
from world.api.auth import PlayerRequest
from world.api.schemas import PlayerBody

PHOTOS = Rate(per_second=1, burst=60)

router = Router(tags=["Playing"])
_buckets: dict[UUID, Bucket] = defaultdict(lambda: Bucket(PHOTOS))
_counting = Lock()


class PhotoBody(PlayerBody):
    photo: str = Field(description=f"A JPEG in base64, at most {LONGEST_SIDE} pixels a side.")


class Scanned(TypedDict):
    texts: list[str]


@router.post("scan", response=Scanned)
def scan_photo(request: PlayerRequest, body: PhotoBody) -> Scanned:
    """The texts of the QR codes in a photo, from its middle outwards. It changes nothing."""
    with _counting:
        is_allowed = _buckets[request.auth.pk].take()
    if not is_allowed:
        raise Throttled(wait=1)
    return {"texts": texts_in(body.photo)}
