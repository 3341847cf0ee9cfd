"""What keeps players from a spawn: ground that they may not walk on, and dangers that they do not survive."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from world.rehearsal.part import Errand
from world.rehearsal.script import Script, Side
from world.rehearsal.stage import Spot, Stage


class Risk(NamedTuple):
    # The share of a life that taking it costs.
    harm: float = 0
    # Why no simulated player goes there. Empty if they do.
    obstacle: str = ""
    # Whether real players cannot either, whatever they carry.
    is_certain: bool = False


NONE = Risk()


def has_obstacles(script: Script) -> bool:
    return script.ground.is_limited or any(part.danger and found for part, found in script.set_ups.items())


def risk_at(script: Script, spot: Spot, side: Side) -> Risk:
    """Where the spot lies now."""
    if not spot.is_reachable:
        return Risk(obstacle=_("It stands on forbidden ground."), is_certain=True)
    if spot.place is None:
        return NONE
    if spot.keeps_to_ground and script.is_cut_off(spot.place, spot.reach_meters):
        return Risk(obstacle=_("Forbidden ground lies all around it."), is_certain=True)
    dangers = [
        danger
        for part, set_up in script.set_ups.items()
        if part.danger and set_up
        if (danger := part.danger(script, set_up, _errand(spot, side)))
    ]
    if (harm := sum(one.harm for one in dangers)) < 1:
        return Risk(harm)
    names = {"name": max(dangers, key=lambda one: one.harm).name}
    if sum(one.least_harm for one in dangers) >= 1:
        return Risk(harm, _("Nobody survives taking it from “%(name)s”.") % names, is_certain=True)
    text = _(
        "Taking it from “%(name)s” kills a player with no protection or healing, as all are in a rehearsal."
    )
    return Risk(harm, text % names)


def _errand(spot: Spot, side: Side) -> Errand:
    assert spot.place
    return Errand(spot.place, spot.reach_meters, spot.work_seconds(), side.id)


def bar_hopeless_spawns(script: Script) -> None:
    """So that the arithmetic counts on nothing that is out of a team's reach for good."""
    if not has_obstacles(script):
        return
    stage = Stage(script, seed=0)
    for part, set_up in script.set_ups.items():
        for spot in (one for one in part.spots(stage, set_up) if one.stays_until_taken):
            if teams := {side.id for side in script.sides if risk_at(script, spot, side).is_certain}:
                script.barred[spot.row] = teams
