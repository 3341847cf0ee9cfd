from world.surfaces.pda import Pda

SHOP = Pda(scripts=("traders/pda.js",), styles=("traders/pda.css",), when=("hasTraders",))
HANDOVERS = Pda(scripts=("traders/taking.js",), styles=("traders/pda.css",), when=("hasTraders", "handovers"))
