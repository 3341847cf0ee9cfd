"""Finds the position that is written in a link to a map. No link is ever followed."""

import re
from collections.abc import Iterator
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_plus, urlsplit

MAX_LINK_LENGTH = 4000

# A phone's "Share" puts the name of the place before its link.
_LINK = re.compile(r"(?<![^\s<(\"])(?:geo:|https?://|(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,6}/)[^\n>]*", re.I)
_GOOGLE = re.compile(r"(?:^|\.)google\.[a-z]{2,3}(?:\.[a-z]{2})?$")
_APPLE = re.compile(r"^maps\.apple(?:\.com)?$")
_OSM = re.compile(r"(?:^|\.)(?:openstreetmap\.[a-z]{2,3}|osm\.org)$")
_DEGREES = r"(-?[0-9]{1,3}(?:\.[0-9]+)?)"


def find_link(text: str) -> str | None:
    match = _LINK.search(text) if len(text) <= MAX_LINK_LENGTH else None
    return match[0].strip() if match else None


def positions_in(link: str) -> Iterator[str]:
    """Texts that may be "latitude, longitude". A pin comes before the centre of the view."""
    try:
        url = urlsplit(link if re.match("geo:|https?:", link, re.I) else f"//{link}")
    except ValueError:
        return
    host, query = url.hostname or "", dict(parse_qsl(url.query))
    if url.scheme == "geo":
        yield from _values(query, "q")
        # With a search, Android writes 0,0 for "anywhere".
        point = unquote(url.path).partition(";")[0].split(",")
        if len(point) <= 3 and re.search("[1-9]", "".join(point[:2])):
            yield ", ".join(point[:2])
    elif _GOOGLE.search(host):
        yield from _google(url, query)
    elif _APPLE.search(host):
        yield from _values(query, "coordinate", "ll", "q", "daddr", "destination", "center")
    elif _OSM.search(host):
        yield f"{query.get('mlat')}, {query.get('mlon')}"
        yield from _values(query, "marker", "query")
        if view := re.search(rf"map=[0-9.]+/{_DEGREES}/{_DEGREES}", url.fragment):
            yield f"{view[1]}, {view[2]}"
        yield f"{query.get('lat')}, {query.get('lon')}"


def _google(url: SplitResult, query: dict[str, str]) -> Iterator[str]:
    # Earlier pins are places that were looked at before.
    if pins := re.findall(rf"!3d{_DEGREES}!4d{_DEGREES}", unquote(f"{url.path}?{url.query}")):
        yield ", ".join(pins[-1])
    yield from _values(query, "q", "query", "destination", "daddr", "viewpoint")
    path, _at, view = url.path.replace("/%40", "/@").partition("/@")
    yield unquote_plus(path.partition("/data=")[0].rstrip("/").rpartition("/")[2])
    # The middle of a route is neither of its ends.
    if "/dir/" not in path:
        yield ", ".join(unquote(view).split(",")[:2])
        yield from _values(query, "ll", "center")


def _values(query: dict[str, str], *keys: str) -> Iterator[str]:
    for key in keys:
        if key in query:
            yield query[key].removeprefix("loc:").partition("(")[0].rpartition("@")[2]
