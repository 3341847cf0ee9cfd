"""The answer to a request for which the disk has no room. It may be needed before Django sees the request."""

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext as _

from world.api.errors import RETRY_AFTER_SECONDS, unavailable

PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<body style="font-family: sans-serif; max-width: 40em; margin: 2em auto; padding: 0 1em">
<h1>{title}</h1>
<p>{advice}</p>
</html>
"""


def answer(path: str, accept_language: str) -> HttpResponse:
    request = HttpRequest()
    request.META["HTTP_ACCEPT_LANGUAGE"] = accept_language
    language = translation.get_language_from_request(request)
    with translation.override(language):
        if path.startswith("/api/"):
            return unavailable(is_disk_full=True)
        title = _("The server’s disk is full")
        advice = _("This could not be saved. Once a game master has made room, go back and try again.")
    page = format_html(PAGE, language=language, title=title, advice=advice)
    return HttpResponse(page, status=503, headers={"Retry-After": str(RETRY_AFTER_SECONDS)})
