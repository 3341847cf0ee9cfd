"""A form of the admin that is sent twice is acted on once, with no help from its page.

Its key is its CSRF token, which Django masks anew for every page, together with what was filled in.
The key is reserved before the view runs, since an import or a clone is not one transaction of this game.
"""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from world.db.transactions import write_transaction
from world.engine.idempotency import Stub, is_erased

View = Callable[[HttpRequest], HttpResponse]

# How long a repeat waits for the first to finish. Its process may have died.
PATIENCE = timedelta(minutes=2)
POLL_SECONDS = 0.1
# They only choose the page that follows.
SAVE_BUTTONS = {"_save", "_addanother", "_continue"}


def answer_forms_once(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_keyed_form(request):
            return get_response(request)
        stub = Stub(f"forms of user {request.user.pk}", _key_of(request))
        if (first := _reserve_or_await(request, stub)) is not None:
            return first
        response = get_response(request)
        # The GM must hear what became of the form, even if the database has gone since.
        with suppress(DatabaseError):
            if _is_done(response):
                with write_transaction():
                    # The repeat's redirect may be followed before the session's middleware has saved.
                    if request.session.modified and request.session.session_key:
                        request.session.save()
                    stub.keep(response, json.dumps(_peek_at_messages(request)))
            else:
                stub.give_up()
        return response

    return middleware


def _is_keyed_form(request: HttpRequest) -> bool:
    if request.method != "POST" or not request.path_info.startswith("/admin/") or not request.user.is_staff:
        return False
    # A script may send the cookie's unmasked value, which is shorter and never changes.
    return len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH


def _key_of(request: HttpRequest) -> str:
    parts: list[Any] = [request.get_full_path()]
    parts += sorted(field for field in request.POST.lists() if field[0] not in SAVE_BUTTONS)
    for name in request.FILES:
        for upload in request.FILES.getlist(name):
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            parts.append((name, upload.name, digest.hexdigest()))
    return json.dumps(parts)


def _reserve_or_await(request: HttpRequest, stub: Stub) -> HttpResponse | None:
    """None once this request is the one to act."""
    while True:
        receipt = stub.find()
        if receipt is None:
            if stub.reserve():
                return None
        elif is_erased(receipt):
            messages.warning(
                request, _("This was already answered. The answer was erased with the positions.")
            )
            return HttpResponseRedirect("/admin/")
        elif receipt.answer:
            response, said = stub.replay(receipt)
            # A browser drops the first answer on the second click, and its messages with it.
            waiting = _peek_at_messages(request)
            for level, html, tags in json.loads(said):
                if [level, html, tags] not in waiting:
                    messages.add_message(request, level, SafeString(html), tags)
            return response
        elif abs(timezone.now() - receipt.at) > PATIENCE:
            doubt = _("This form was already sent, and has not finished. Check whether it took effect.")
            messages.warning(request, doubt)
            return HttpResponseRedirect("/admin/")
        else:
            time.sleep(POLL_SECONDS)


def _is_done(response: HttpResponse) -> bool:
    """Any other answer is a form with errors, a preview, a question or a failure, and may be asked again."""
    closes_popup = "popup_response_data" in (getattr(response, "context_data", None) or {})
    return closes_popup or response.status_code in (302, 303)


def _peek_at_messages(request: HttpRequest) -> list[list[Any]]:
    """Each as its level, its HTML and its tags."""
    waiting = list(messages.get_messages(request))
    # Reading them has used them up.
    for one in waiting:
        messages.add_message(request, one.level, one.message, one.extra_tags or "")
    return [[one.level, conditional_escape(one.message), str(one.extra_tags or "")] for one in waiting]
