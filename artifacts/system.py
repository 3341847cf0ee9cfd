from artifacts import markers
from artifacts.actions import cloning, emissions, lifecycle, placing, stepping_in
from artifacts.models import Artifact, Emission
from world.engine.systems import System

ARTIFACTS = System(
    subject=markers.SUBJECT,
    model=Artifact,
    settle=lifecycle.settle,
    advance=lifecycle.advance_and_plan,
    related=("type", *Artifact.WITH_TIMETABLE),
    swept_by=(".tasks.respawn_artifacts",),
    things=markers.things,
    game_changed=placing.follow_event,
    ground_changed=placing.follow_ground,
    paused=stepping_in.release_all_claims,
    clone=cloning.clone_artifacts,
    standing=markers.standing,
    gm_routers=(".api.gm.router", ".api.pools.router"),
    player_routers=(".api.player.router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
)

EMISSIONS = System(
    subject="emission",
    model=Emission,
    settle=emissions.settle,
    swept_by=(".tasks.respawn_artifacts",),
    gm_routers=(".api.emissions.router",),
)
