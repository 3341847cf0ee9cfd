"""OwnTracks over HTTP, as in its booklet's tech/http and tech/json, and how the app is set up for it."""

import base64
import json
from datetime import datetime
from urllib.parse import urlencode

from trackers.rules.points import INTERVAL_SECONDS, Report, objects_in, parse_json, point

HTTP_MODE, MOVE_MODE = 3, 2
# The app needs one. The server ignores it.
USERNAME = "player"


def read(authorization: str, body: bytes, now: datetime) -> Report:
    """Other types have coordinates too, but a waypoint's are not the player's."""
    points = []
    for one in objects_in(parse_json(body)):
        if one.get("_type") == "location":
            points += point(one.get("lat"), one.get("lon"), one.get("acc"), one.get("tst"), now)
    return Report(_password(authorization), points)


def _password(authorization: str) -> str:
    scheme, _space, credentials = authorization.partition(" ")
    try:
        return base64.b64decode(credentials).decode().rpartition(":")[2] if scheme.lower() == "basic" else ""
    except ValueError:
        return ""


def setup_link(url: str, key: str) -> str:
    configuration = {
        "_type": "configuration",
        "mode": HTTP_MODE,
        "url": url,
        "auth": True,
        "username": USERNAME,
        "password": key,
        "deviceId": "pda",
        "monitoring": MOVE_MODE,
        # The first is for iOS, the second for Android.
        "locatorInterval": INTERVAL_SECONDS,
        "moveModeLocatorInterval": INTERVAL_SECONDS,
    }
    inline = base64.b64encode(json.dumps(configuration, separators=(",", ":")).encode())
    return "owntracks:///config?" + urlencode({"inline": inline})
