from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.templatetags.static import static
from django.urls import reverse

View = Callable[[HttpRequest], HttpResponse]


def redirect_to_https(get_response: View) -> View:
    """Under `serve --https`, plain HTTP gives the trust page and nothing else."""
    if not settings.SERVES_HTTPS:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.is_secure() or request.path in _trust_page_paths():
            return get_response(request)
        # Not Django's permanent redirect: browsers would remember it when the server runs without --https.
        return HttpResponseRedirect(f"https://{request.get_host()}{request.get_full_path()}", status=307)

    return middleware


def _trust_page_paths() -> set[str]:
    if not settings.LOCAL_AUTHORITY:
        return set()
    return {reverse("trust"), reverse("trust-file"), static("https/trust.css"), static("pda/icon.svg")}
