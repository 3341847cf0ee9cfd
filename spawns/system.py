from spawns import markers
from spawns.actions import lifecycle, placing
from spawns.models import WITH_LIVE_NPC, SpawnPoint
from world.engine.systems import System

SPAWNS = System(
    subject=markers.SUBJECT,
    model=SpawnPoint,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("template", WITH_LIVE_NPC, *SpawnPoint.WITH_TIMETABLE),
    things=markers.things,
    clone=placing.clone_points,
    standing=markers.standing,
    swept_by=(".tasks.respawn_npcs",),
    ticks={".tasks.check_integrity": 30},
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
)
