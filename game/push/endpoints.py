"""Which addresses the server may post to. A player chooses them, so they are not trusted."""

import re
from collections.abc import Iterable

HTTPS_PORT = "443"
# Far narrower than a URL, so that no parser can find another host in it.
_ENDPOINT = re.compile(
    r"https://(?P<host>[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})*)(?::(?P<port>[1-9][0-9]{0,4}))?"
    r"/[A-Za-z0-9._~%!$&'()*+,;=:@/?-]*"
)


def allowed_origin(endpoint: str, services: Iterable[str]) -> str | None:
    """The endpoint's origin, if it is at one of the services, each a `host` or a `host:port`."""
    match = _ENDPOINT.fullmatch(endpoint)
    if match is None:
        return None
    host, port = match["host"].lower(), match["port"] or HTTPS_PORT
    for service in services:
        known_host, _colon, known_port = service.strip().lower().partition(":")
        if port == (known_port or HTTPS_PORT) and f".{host}".endswith(f".{known_host}"):
            return f"https://{host}" if port == HTTPS_PORT else f"https://{host}:{port}"
    return None
