from world.engine.systems import System

TRADERS = System()
