"""How large a request's body may be, and the answer to one that is larger."""

from django.conf import settings
from django.http import JsonResponse, parse_cookie
from django.utils.translation import gettext as _

from world.api.errors import failure

SMALL_BYTES = 64 * 1024
# A shrunk photo of a QR code in base64, or a trail of 2,000 fixes.
PHOTO_BYTES = 512 * 1024
# An area's outline may have thousands of corners.
GM_API_BYTES = 1024 * 1024
# A picture or an import of 20 MB, and the form around it.
UPLOAD_BYTES = 21 * 1024 * 1024


def allowance(path: str, cookies: str) -> int:
    """Judged with no query, before the body is read. Whose session it is, the middleware finds out."""
    if path.startswith("/api/admin/"):
        return GM_API_BYTES
    if path in ("/api/scan", "/api/trail"):
        return PHOTO_BYTES
    if path.startswith("/admin/") and settings.SESSION_COOKIE_NAME in parse_cookie(cookies):
        return UPLOAD_BYTES
    return SMALL_BYTES


def declared(content_length: str) -> int:
    try:
        return int(content_length)
    except ValueError:
        return 0


def too_large(allowed: int) -> JsonResponse:
    message = _("The request is too large. The limit is %(limit)d KB.") % {"limit": allowed // 1024}
    return failure(413, "TOO_LARGE", message)
