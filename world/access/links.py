from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from world.access import network


def public_url(request: HttpRequest, path: str) -> str:
    """The address to give to a player."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    host, port = split_domain_port(request.get_host())
    if settings.LISTEN_HOST in network.EVERY_INTERFACE and _means_this_machine(host):
        # On a phone, the GM's "localhost" would be the phone.
        host = network.reachable_host(settings.LISTEN_HOST)
        return f"{request.scheme}://{host}{':' if port else ''}{port}{path}"
    return request.build_absolute_uri(path)


def is_local_link(request: HttpRequest) -> bool:
    """Whether a phone could not follow the address that players are given."""
    return _means_this_machine(urlsplit(public_url(request, "/")).hostname or "")


def _means_this_machine(host: str) -> bool:
    address = network.parse(host)
    return address.is_loopback or address.is_unspecified if address else host == "localhost"


def client_address(request: HttpRequest) -> str:
    """Who is asking. Of X-Forwarded-For only the last hop is our proxy's word; the rest is the client's."""
    peer = str(request.META.get("REMOTE_ADDR", ""))
    address = network.parse(peer)
    is_named = address and any(address in proxies for proxies in settings.TRUSTED_PROXIES)
    if is_named or (settings.PUBLIC_URL and address and address.is_loopback):
        forwarded = network.parse(request.headers.get("X-Forwarded-For", "").rpartition(",")[2])
        address = forwarded or address
    return str(address or peer)


def link_with_qr(request: HttpRequest, path: str | None) -> dict[str, Any] | None:
    if path is None:
        return None
    url = public_url(request, path)
    return {"url": url, "qr": qr_code(url), "is_local": is_local_link(request)}


def qr_code(text: str) -> str:
    """An SVG picture, as a data URI."""
    return str(segno.make_qr(text, error="m").svg_data_uri(scale=5, light="#fff"))
