from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.signals import ground_changed
from world.engine.lock import Lock
from world.geo.geometry import Place
from world.geo.ground import Ground
from world.models.areas import ground_of


def follow_areas(lock: Lock) -> None:
    """After areas changed: upcoming positions that they forbid are drawn again."""
    lock.forget()
    ground_changed.send(lock)


def why_forbidden(ground: Ground, place: Place) -> str | None:
    if ground.allows(place):
        return None
    return (
        _("This is in a no-go area.")
        if ground.is_inside_boundary(place)
        else _("This is outside the boundary.")
    )


def require_allowed(lock: Lock, place: Place) -> None:
    if reason := why_forbidden(lock.recall(ground_of), place):
        raise ValidationError({"latitude": reason})
