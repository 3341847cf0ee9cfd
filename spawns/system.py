from spawns import markers
from spawns.actions import lifecycle, placing
from spawns.models import SpawnPoint
from world.systems import System

SPAWNS = System(
    subject=markers.SUBJECT,
    model=SpawnPoint,
    settle=lifecycle.settle,
    related=("template", *SpawnPoint.WITH_TIMETABLE),
    things=markers.things,
    clone=placing.clone_points,
    standing=markers.standing,
)
