from world.surfaces.pda import Pda

PDA = Pda(controls=("artifacts/pda_controls.html",))
