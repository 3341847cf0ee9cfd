from artifacts.models import Artifact
from artifacts.rehearsal.set_up import read
from artifacts.rehearsal.spots import ArtifactSpot, artifact_spots
from artifacts.rehearsal.supply import add_supply
from world.rehearsal.part import Part

PART = Part(read=read, spots=artifact_spots, supply=add_supply, models={ArtifactSpot.kind: Artifact})
