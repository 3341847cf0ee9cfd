"""Holds every GM route to the right that it names with `needs`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from ninja import NinjaAPI

from world.access.roles import OWN, fields_of_right, right_of
from world.api.auth import not_for

View = Callable[..., Any]


def enforce_rights(api: NinjaAPI) -> None:
    # Ninja does not tell its authentication which route is asked for, and a 403 must come before a 422.
    def outside(run: View) -> View:
        right = right_of(inspect.unwrap(run).__self__.view_func)

        @wraps(run)
        def noting_right(request: Any, **path: Any) -> Any:
            request.right = right
            return run(request, **path)

        return noting_right

    def inside(view: View) -> View:
        if (covered := fields_of_right(view)) is None:
            return view

        @wraps(view)
        def within_fields(request: Any, **values: Any) -> Any:
            if values["body"].model_fields_set.difference(covered) and not request.auth.role.may(OWN):
                raise not_for(request.auth.role)
            return view(request, **values)

        return within_fields

    api.add_decorator(outside, mode="view")
    api.add_decorator(inside, mode="operation")
