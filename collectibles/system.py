from collectibles import markers
from collectibles.actions import defining, lifecycle
from collectibles.models import Collectible
from world.engine.systems import System

COLLECTIBLES = System(
    subject=markers.SUBJECT,
    model=Collectible,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("room", "item", "original_item"),
    clone=defining.clone_rooms,
    game_changed=lifecycle.follow_time_zone,
)
