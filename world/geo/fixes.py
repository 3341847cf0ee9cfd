"""What a GPS fix lets a player reach and detect."""

import math
from dataclasses import dataclass
from typing import Protocol

from django.utils.translation import gettext as _

from world.geo.geometry import Place, distance

WORST_USABLE_ACCURACY = 50
# The PDA stops at 15 s; the rest is for the way here.
OLDEST_USABLE_SECONDS = 30
# Under trees a phone is 5 to 12 m off, so a poorer fix widens both ranges, up to these caps.
MAX_REACH_ALLOWANCE = 10
MAX_DETECTION_ALLOWANCE = 15
WIDEST_DETECTION = 100


class BadFix(Exception):
    """Why a fix will not do, as a code and a message. A player's turn makes a `Refusal` of it."""


class Ranges(Protocol):
    @property
    def pickup_radius_meters(self) -> int: ...
    @property
    def detection_radius_meters(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Fix:
    latitude: float
    longitude: float
    accuracy: float
    age_seconds: float = 0
    # Sent by a tracker app, so the player may neither see nor hear their PDA.
    from_tracker: bool = False

    @property
    def place(self) -> Place:
        return Place(self.latitude, self.longitude)

    @property
    def is_old(self) -> bool:
        return self.age_seconds > OLDEST_USABLE_SECONDS

    @property
    def is_usable(self) -> bool:
        return self.accuracy <= WORST_USABLE_ACCURACY and not self.is_old


def reach(game: Ranges, fix: Fix) -> float:
    return game.pickup_radius_meters + min(fix.accuracy, MAX_REACH_ALLOWANCE)


def detection_range(game: Ranges, fix: Fix, wider_meters: int = 0) -> float:
    """`wider_meters` is what a detector in the bag adds."""
    radius = game.detection_radius_meters
    return max(radius, min(radius + wider_meters, WIDEST_DETECTION)) + min(
        fix.accuracy, MAX_DETECTION_ALLOWANCE
    )


def is_in_reach(game: Ranges, fix: Fix, target: Place) -> bool:
    return fix.is_usable and distance(fix.place, target) <= reach(game, fix)


def require_usable(fix: Fix) -> None:
    if fix.is_old:
        raise BadFix("POOR_FIX", _("Your GPS position is out of date. Find open sky and wait a moment."))
    if not fix.is_usable:
        raise BadFix(
            "POOR_FIX",
            _("Your GPS is too unsure (±%(accuracy)d m). Find open sky and wait a moment.")
            % {"accuracy": math.ceil(fix.accuracy)},
        )


def require_in_reach(game: Ranges, fix: Fix, target: Place) -> None:
    require_usable(fix)
    meters = distance(fix.place, target)
    if meters <= reach(game, fix):
        return
    if meters > detection_range(game, fix):
        # Three refusals with distances would pin down a hidden artifact.
        raise BadFix("TOO_FAR", _("You are too far away. Get closer."))
    raise BadFix(
        "TOO_FAR",
        _("You are %(meters)d m away. Get within %(reach)d m.")
        % {"meters": math.ceil(meters), "reach": reach(game, fix)},
    )
