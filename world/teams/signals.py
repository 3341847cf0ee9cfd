from world.engine.lock import Lock
from world.engine.signals import Signal
from world.models import Player

# The player has changed sides, or lost their team: free what is no longer for them.
team_changed = Signal[[Lock, Player], None]()
