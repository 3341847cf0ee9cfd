"""How often a player is pushed to. Topics count apart, so that artifacts never crowd out a GM."""

from datetime import datetime, timedelta
from uuid import UUID

from game.push.models import Allowance
from game.push.notices import ARTIFACT, MESSAGE

# How many at once, and how long it takes to earn one back.
LIMITS = {ARTIFACT: (1, timedelta(minutes=5)), MESSAGE: (5, timedelta(minutes=1))}


def spend(player_id: UUID, topic: str, now: datetime) -> bool:
    """Call it in a transaction."""
    burst, interval = LIMITS[topic]
    allowance, _new = Allowance.objects.select_for_update().get_or_create(
        player_id=player_id, topic=topic, defaults={"full_at": now}
    )
    allowance.full_at = max(allowance.full_at, now) + interval
    if allowance.full_at > now + burst * interval:
        return False
    allowance.save(update_fields=["full_at"])
    return True
