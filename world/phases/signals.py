from world.engine.lock import Lock
from world.engine.signals import Signal
from world.models import Phase

# The phase has started or ended. Maps then read the whole game again.
phase_changed = Signal[[Lock, Phase], None]()
