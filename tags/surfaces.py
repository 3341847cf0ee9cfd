from world.surfaces.pda import Pda

PDA = Pda(scripts=("tags/pda.js",), styles=("tags/pda.css",))
