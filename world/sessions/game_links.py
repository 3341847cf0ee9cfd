"""Reads and writes the game in an admin address."""

from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from django.http import HttpRequest

# In an address or a form it names the game, whatever the GM's other tabs are working on.
PARAMETER = "_game"
ADMIN = "/admin/"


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
