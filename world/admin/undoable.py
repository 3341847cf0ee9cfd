"""Records what a page changes, and puts an Undo button into the message that confirms it."""

from collections.abc import Iterator
from contextlib import contextmanager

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
    # Reading them uses them up, so each is added again.
    waiting = [(one.level, one.message, one.extra_tags or "") for one in messages.get_messages(request)]
    confirming = [
        at for at, (level, *_rest) in enumerate(waiting) if level in (messages.SUCCESS, messages.INFO)
    ]
    if not confirming:
        confirming, waiting = [len(waiting)], [*waiting, (messages.SUCCESS, _("Done."), "")]
    for at, (level, text, tags) in enumerate(waiting):
        messages.add_message(request, level, text, undo_tag(change) if at == confirming[-1] else tags)
