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
    things=markers.things,
    game_changed=placing.follow_event,
    ground_changed=placing.follow_ground,
    paused=stepping_in.release_all_claims,
    clone=cloning.clone_artifacts,
    standing=markers.standing,
)
EMISSIONS = System(subject="emission", model=Emission, settle=emissions.settle)
