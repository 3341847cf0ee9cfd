from collectibles import markers
from collectibles.actions import lifecycle
from collectibles.models import Collectible
from world.systems import System

COLLECTIBLES = System(
    subject=markers.SUBJECT,
    model=Collectible,
    settle=lifecycle.settle,
    game_changed=lifecycle.follow_time_zone,
)
