from world.disputes.models import Dispute
from world.engine.lock import Lock
from world.engine.signals import Signal

# A GM has ruled for the claimant: give them what the deed earns, apart from its item.
# It goes only to the system whose `subject` is the first word of the prize.
claim_upheld = Signal[[Lock, Dispute], None]()
