"""Records what a page changes, and puts an Undo button into the message that confirms it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from world.engine.changes import recording
from world.models import Change
from world.sessions.current_game import current_game


@contextmanager
def undoable(request: HttpRequest, kind: str, action: object = "") -> Iterator[None]:
    with recording(current_game(request).pk, kind, action) as recorded:
        yield
    if recorded.change:
        _offer(request, recorded.change)


def undo_tag(change: Change | None) -> str:
    """As a message's `extra_tags`, it gives the message the button."""
    return f"undo-{change.pk}" if change else ""


def _offer(request: HttpRequest, change: Change) -> None:
    storage: Any = messages.get_messages(request)
    waiting = list(storage)
    for one in waiting:
        # Django resolves a lazy text only in messages that nobody has read.
        one.message = str(one.message)
    confirming = [one for one in waiting if one.level in (messages.SUCCESS, messages.INFO)]
    # Reading them marked them as shown. Adding them again would double them for the next reader.
    storage.used, storage.added_new = False, True
    if confirming:
        confirming[-1].extra_tags = undo_tag(change)
    else:
        messages.success(request, _("Done."), undo_tag(change))
