from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from game.guards import sizes
from world.api.errors import failure

View = Callable[[HttpRequest], HttpResponse]


def keep_uploads_for_staff(get_response: View) -> View:
    """The layers below let a large body through to the admin for any session, a player's too."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_large = sizes.declared(request.headers.get("Content-Length", "")) > sizes.SMALL_BYTES
        if is_large and request.path_info.startswith("/admin/") and not request.user.is_staff:
            return sizes.too_large(sizes.SMALL_BYTES)
        return get_response(request)

    return middleware


def shape_wrong_method(get_response: View) -> View:
    """Ninja answers 405 in plain text, past its own error handlers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or not request.path_info.startswith("/api/"):
            return response
        methods = response["Allow"]
        answer = failure(405, "METHOD_NOT_ALLOWED", _("This route takes %(methods)s.") % {"methods": methods})
        answer["Allow"] = methods
        return answer

    return middleware
