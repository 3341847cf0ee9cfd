from world.engine.systems import System

HAZARDS = System()
