"""Records every `DELETE` of a GM, so that one which takes from the set-up can be undone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ninja import NinjaAPI

from world.api.auth import GameMaster
from world.engine.changes import recording
from world.models import Change


def record_deletions(api: NinjaAPI) -> None:
    def inside(view: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(view)
        def recorded(request: Any, **values: Any) -> Any:
            if request.method != "DELETE" or not isinstance(request.auth, GameMaster):
                return view(request, **values)
            with recording(request.auth.game.pk, Change.Kind.DELETION):
                return view(request, **values)

        return recorded

    api.add_decorator(inside, mode="operation")
