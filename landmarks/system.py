from world.engine.systems import System

LANDMARKS = System()
