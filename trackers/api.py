from datetime import datetime

from django.urls import reverse
from ninja import Router
from typing_extensions import TypedDict

from trackers import actions, queries
from trackers.rules import osmand, owntracks
from world.access.links import public_url, qr_code
from world.api.auth import PlayerRequest

player_router = Router(tags=["Playing"])


class AppSetUp(TypedDict):
    # Where the app reports.
    url: str
    # These two configure it. The QR code is an SVG picture, as a data URI.
    link: str
    qr: str


class TrackerOut(TypedDict):
    key: str
    traccar: AppSetUp
    owntracks: AppSetUp


class TrackerState(TypedDict):
    lastPointAt: datetime | None


@player_router.post("tracker", response=TrackerOut)
def set_up_tracker(request: PlayerRequest) -> TrackerOut:
    """The key with which a tracker app reports this player's position. It can do nothing else."""
    key = actions.hand_out_key(player=request.auth)
    osmand_url, owntracks_url = (public_url(request, reverse(name)) for name in ("osmand", "owntracks"))
    owntracks_link = owntracks.setup_link(owntracks_url, key)
    return {
        "key": key,
        "traccar": {
            "url": osmand_url,
            "link": osmand.setup_link(osmand_url, key),
            "qr": qr_code(osmand.setup_qr_text(osmand_url, key)),
        },
        "owntracks": {"url": owntracks_url, "link": owntracks_link, "qr": qr_code(owntracks_link)},
    }


@player_router.get("tracker", response=TrackerState)
def get_tracker(request: PlayerRequest) -> TrackerState:
    """When the newest point from the player's tracker app was taken."""
    return {"lastPointAt": queries.last_point_at(request.auth)}
