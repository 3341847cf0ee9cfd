from datetime import datetime
from typing import NamedTuple

from world.engine.lock import Lock
from world.engine.signals import Signal
from world.geo.belief import Track
from world.models import Player


class Step(NamedTuple):
    """One believed fix of a trail."""

    track: Track
    # When the next came. For the last of all, now.
    until: datetime
    # When the PDA last heard from the server. The player cannot know of what changed later.
    heard_at: datetime
    # Whether the PDA said so. If not, `heard_at` is the time of the trail's first fix.
    is_heard_at_known: bool


# In order of time, after the watches have been told. `lock.happened_at` is the fix's time.
step_retraced = Signal[[Lock, Player, Step], None]()
# The trail is judged, and the lock's time is the present again.
trail_ended = Signal[[Lock, Player], None]()
