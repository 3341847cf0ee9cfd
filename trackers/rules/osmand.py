"""The OsmAnd protocol, as on traccar.org/osmand, and how Traccar Client is set up to speak it."""

from datetime import datetime
from urllib.parse import parse_qsl, urlencode

from trackers.rules.points import INTERVAL_SECONDS, Report, objects_in, parse_json, point

# Left to itself the app reports every 75 m, and not at all while the player stands in a base.
SETTINGS = {
    "accuracy": "highest",
    "distance": 0,
    "interval": INTERVAL_SECONDS,
    "fastest_interval": INTERVAL_SECONDS,
    "buffer": "true",
    "stop_detection": "false",
}


def read(query: str, body: bytes, now: datetime) -> Report:
    """The body's own look decides, not its Content-Type."""
    is_json = body.lstrip().startswith((b"{", b"["))
    fields = dict(parse_qsl(query)) | ({} if is_json else dict(parse_qsl(body.decode(errors="replace"))))
    key = fields.get("id") or fields.get("deviceid") or ""
    if is_json:
        return _read_json(body, key, now)
    if fields.get("valid", "").lower() in ("false", "0"):
        return Report(key, [])
    latitude, _comma, longitude = fields.get("location", "").partition(",")
    place = fields.get("lat", latitude), fields.get("lon", longitude)
    return Report(key, point(*place, fields.get("accuracy"), fields.get("timestamp"), now))


def _read_json(body: bytes, key_in_query: str, now: datetime) -> Report:
    message = parse_json(body)
    if not isinstance(message, dict):
        return Report(None, [])
    points = []
    for location in objects_in(message.get("location")):
        for at in objects_in(location.get("coords")):
            place = at.get("latitude"), at.get("longitude")
            points += point(*place, at.get("accuracy"), location.get("timestamp"), now)
    key = message.get("device_id")
    return Report(key if isinstance(key, str) and key else key_in_query, points)


def setup_link(url: str, key: str) -> str:
    return "org.traccar.client://config?" + urlencode({"url": url, "id": key, **SETTINGS})


def setup_qr_text(url: str, key: str) -> str:
    """For the app's own scanner, which takes the address before the query as its server's."""
    return f"{url}?{urlencode({'id': key, **SETTINGS})}"
