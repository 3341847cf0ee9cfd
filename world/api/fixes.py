"""The fix that comes with a player's action is also their position. No route has to remember that."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from ninja import NinjaAPI

from world.engine.systems import parts
from world.geo.fixes import Fix
from world.models import Player
from world.tracking import positions

View = Callable[..., Any]


def handles_its_fix(view: View) -> View:
    """For a route whose fix is no action's, or not of now. Goes directly above the function."""
    vars(view).update(handles_its_fix=True)
    return view


def tell_systems(player: Player, fix: Fix) -> None:
    for part in parts("pda"):
        part.follow_fix(player, fix)


def follow_fixes(api: NinjaAPI) -> None:
    """For every body that has a `fix`."""

    def inside(view: View) -> View:
        if getattr(view, "handles_its_fix", False):
            return view

        @wraps(view)
        def at_the_fix(request: Any, **values: Any) -> Any:
            fixes = (getattr(value, "fix", None) for value in values.values())
            fix = next((one for one in fixes if isinstance(one, Fix)), None)
            if fix is None or not isinstance(request.auth, Player):
                return view(request, **values)
            with positions.acting_at(request.auth, fix) as seen:
                answer = view(request, **values)
            if seen:
                tell_systems(request.auth, fix)
            return answer

        return at_the_fix

    api.add_decorator(inside, mode="operation")
