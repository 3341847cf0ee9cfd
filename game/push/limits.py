"""How often a player is pushed to. Topics count apart, so that appearances never crowd out a GM."""

from datetime import datetime, timedelta
from uuid import UUID

from game.push.models import Allowance
from game.push.notices import MESSAGE

# How many at once, and how long it takes to earn one back.
MESSAGES = (5, timedelta(minutes=1))
APPEARANCES = (1, timedelta(minutes=5))


def spend(player_id: UUID, topic: str, now: datetime) -> bool:
    """Call it in a transaction."""
    burst, interval = MESSAGES if topic == MESSAGE else APPEARANCES
    allowance, _new = Allowance.objects.select_for_update().get_or_create(
        player_id=player_id, topic=topic, defaults={"full_at": now}
    )
    allowance.full_at = max(allowance.full_at, now) + interval
    if allowance.full_at > now + burst * interval:
        return False
    allowance.save(update_fields=["full_at"])
    return True
