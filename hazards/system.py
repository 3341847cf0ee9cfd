from hazards.life_system import LIVES as LIVES
from world.engine.systems import System

HAZARDS = System()
