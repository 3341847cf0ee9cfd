"""For a route whose body is optional. What clients send for none, such as an empty form, counts as none."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ninja.decorators import decorate_view


def _ignoring_other_bodies(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def run(request: Any, *args: Any, **kwargs: Any) -> Any:
        if not request.body.lstrip().startswith(b"{"):
            # Parsed first, since a form may hold the CSRF token.
            request.POST  # noqa: B018
            request._body = b""
        return view(request, *args, **kwargs)

    return run


only_json_objects = decorate_view(_ignoring_other_bodies)
