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
    swept_by=(".tasks.respawn_collectibles", ".tasks.evolve_collectibles"),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
)
