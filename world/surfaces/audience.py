from typing import Any

from world.surfaces.console import Row


def audience_of(one: Any) -> Row:
    """For the console's row of something that is `ForTeams` and `InPhase`. Read its phase along with it."""
    teams = {"teamIds": one.team_ids} if one.team_ids else {}
    return teams | ({"phase": one.phase.name, "outsidePhase": not one.is_in_play} if one.phase else {})
