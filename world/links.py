import segno
from django.http import HttpRequest


def public_url(request: HttpRequest, path: str) -> str:
    """The address to give to a player."""
    return request.build_absolute_uri(path)


def link_with_qr(request: HttpRequest, path: str | None) -> dict[str, str] | None:
    if path is None:
        return None
    url = public_url(request, path)
    return {"url": url, "qr": qr_code(url)}


def qr_code(text: str) -> str:
    """An SVG picture, as a data URI."""
    return str(segno.make_qr(text, error="m").svg_data_uri(scale=5, light="#fff"))
