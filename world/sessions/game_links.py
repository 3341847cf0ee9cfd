"""Writes a page's game into the admin addresses that the page leads to."""

import re
from html import escape, unescape
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from django.http import HttpRequest

# In an address or a form it names the game, whatever the GM's other tabs are working on.
PARAMETER = "_game"
ADMIN = "/admin/"

# Users' text is escaped, so only the page's own markup can match these.
_TARGET = re.compile(r'(<(?:a|form)\s(?:[^<>]*?\s)?(?:href|action)=")([^"#][^"]*)')
_GET_FORM = re.compile(r'<form\s[^<>]*?\bmethod="get"[^<>]*>', re.IGNORECASE)


def query_in_admin(request: HttpRequest, address: str) -> dict[str, list[str]] | None:
    """None unless the address is of this server's admin."""
    try:
        url = urlsplit(urljoin(request.path, address))
    except ValueError:
        return None
    is_ours = url.scheme in ("", "http", "https") and (not url.netloc or url.netloc == request.get_host())
    return parse_qs(url.query) if is_ours and url.path.startswith(ADMIN) else None


def with_game(request: HttpRequest, address: str, slug: str) -> str:
    """An address that leaves the admin, or names a game already, stays as it is."""
    query = query_in_admin(request, address)
    if query is None or PARAMETER in query:
        return address
    start, hash_sign, fragment = address.partition("#")
    path, _, others = start.partition("?")
    pairs = "&".join(filter(None, [others, urlencode({PARAMETER: slug})]))
    return f"{path}?{pairs}{hash_sign}{fragment}"


def page_with_game(request: HttpRequest, html: str, slug: str) -> str:
    html = _TARGET.sub(lambda tag: tag[1] + escape(with_game(request, unescape(tag[2]), slug)), html)
    # Such a form replaces the query of its address with its fields.
    field = f'<input type="hidden" name="{PARAMETER}" value="{escape(slug)}">'
    return _GET_FORM.sub(lambda tag: tag[0] + field, html)
