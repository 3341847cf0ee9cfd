"""A plain 503 for any request that fails on a full disk or an absent database."""

import logging
import sys
from collections.abc import Callable
from typing import Any

from django.core.signals import got_request_exception
from django.http import HttpRequest, HttpResponse
from django.utils.log import log_response

from game.guards import full_disk
from world.api.errors import RETRY_AFTER_SECONDS, unavailable
from world.db import outages

# It needs no template, session or catalog, since none of them may be within reach.
PAGE = f"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Unavailable</title>
<h1>The server cannot use its database or its disk</h1>
<p>Try again in {RETRY_AFTER_SECONDS} seconds. If this lasts, tell the game master.</p>
</html>
"""


def _note_outage(request: Any = None, **kwargs: Any) -> None:
    if request is not None and outages.is_outage(sys.exception()):
        request.met_outage, request.met_full_disk = True, outages.is_full_disk(sys.exception())


def answer_outages(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    # Django turns an inner middleware's exception into a 500 at once: only this signal tells why.
    got_request_exception.connect(_note_outage)
    logging.getLogger("django.request").addFilter(outages.in_one_line)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not getattr(request, "met_outage", False):
            return response
        if getattr(request, "met_full_disk", False):
            response = full_disk.answer(request.path_info, request.headers.get("Accept-Language", ""))
        elif request.path_info.startswith("/api/"):
            response = unavailable()
        else:
            response = HttpResponse(PAGE, status=503, headers={"Retry-After": str(RETRY_AFTER_SECONDS)})
        # The failure has had its line; this keeps Django from adding another.
        log_response("Answered 503", response=response, request=request, level="debug")
        return response

    return middleware
