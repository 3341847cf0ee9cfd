"""Says why a place does not fit the field, in a way that shows a misread file."""

from collections.abc import Callable, Sequence

import shapely
from django.utils.translation import gettext as _

from world.actions.areas import why_forbidden
from world.geo.geometry import Place
from world.geo.ground import GeoJson, Ground, Plane, first_corner

FAR_METERS = 1000


def nearness(boundaries: Sequence[GeoJson]) -> Callable[[Place], bool] | None:
    """Tests the boundary's box with a margin, which is cheap enough to ask twice for every row."""
    if not boundaries:
        return None
    plane = Plane(first_corner(boundaries[0]))
    west, south, east, north = shapely.total_bounds([plane.flatten(one) for one in boundaries]).tolist()

    def is_near(place: Place) -> bool:
        x, y = plane.xy(place.longitude, place.latitude)
        return bool(max(west - x, x - east, south - y, y - north) <= FAR_METERS)

    return is_near


def why_far(ground: Ground, place: Place) -> str | None:
    meters = ground.meters_outside_boundary(place)
    if meters <= FAR_METERS:
        return None
    reason = _("This is %(km).1f km outside the boundary.") % {"km": meters / 1000}
    swapped = Place(place.longitude, place.latitude)
    if abs(swapped.latitude) > 90 or ground.meters_outside_boundary(swapped) > FAR_METERS:
        return reason
    hint = _("It would fit with latitude and longitude swapped: correct the file, or the choice of columns.")
    return f"{reason} {hint}"


def why_refused(ground: Ground, place: Place) -> str:
    return why_far(ground, place) or why_forbidden(ground, place) or ""
