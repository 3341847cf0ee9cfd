from world.surfaces.pda import Pda

PDA = Pda(panels=("spawns/pda_encounter.html",), more=("spawns/pda_more.html",))
