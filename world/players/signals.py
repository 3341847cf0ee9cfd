from world.engine.lock import Lock
from world.engine.signals import Signal
from world.models import Player

# The player was revoked, was given a new link, or is about to be deleted: free what they hold.
access_ended = Signal[[Lock, Player], None]()
