from artifacts import markers
from artifacts.actions import lifecycle, placing, stepping_in
from artifacts.models import Artifact
from world.systems import System

ARTIFACTS = System(
    subject=markers.SUBJECT,
    model=Artifact,
    settle=lifecycle.settle,
    things=markers.things,
    game_changed=placing.follow_event,
    ground_changed=placing.follow_ground,
    paused=stepping_in.release_all_claims,
    clone=placing.clone_artifacts,
    standing=markers.standing,
)
