from world.engine.lock import Lock
from world.models import Team
from world.scores.models import PointsLine


def give_points(lock: Lock, team: Team, amount: int, reason: str = "") -> None:
    """They add to the team's score under every ranking. A negative amount takes points away."""
    if amount:
        PointsLine.objects.create(team=team, at=lock.now, amount=amount, reason=reason[:200], actor=lock.by)
        lock.emit("points.given", team, amount=amount, reason=reason[:200])
