"""The progress of a form's work, for its page to ask about.

It is a file, because another web process may be asked.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from world.engine.progress import SILENT, Progress, Step, reporting_to
from world.files.pieces import is_ticket


def with_progress(view: Callable[..., Any]) -> Callable[..., Any]:
    """The admin site puts this round every one of its pages."""

    @wraps(view)
    def watched(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        with posting(request.POST.get("progress", "")) as progress, reporting_to(progress):
            return view(request, *args, **kwargs)

    return watched


@contextmanager
def posting(ticket: str) -> Iterator[Progress]:
    if not is_ticket(ticket):
        yield SILENT
        return
    path = _path(ticket)

    def post(step: Step) -> None:
        # Losing a line of progress is no reason to lose the work.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(json.dumps({"text": str(step), "done": step.done, "total": step.total}).encode())

    try:
        yield Progress(post)
    finally:
        # Windows cannot delete it while its page is reading it.
        with suppress(OSError):
            path.unlink()


def latest(ticket: str) -> dict[str, Any]:
    """Empty if nothing is posted, or it is just being written."""
    try:
        return json.loads(_path(ticket).read_bytes()) if is_ticket(ticket) else {}
    except (OSError, ValueError):
        return {}


def _path(ticket: str) -> Path:
    return settings.DATA_DIR / "import-progress" / ticket
