from world.surfaces.pda import Pda

PDA = Pda(
    scripts=("spawns/pda.js",),
    styles=("spawns/pda.css",),
    panels=("spawns/pda_encounter.html",),
    more=("spawns/pda_more.html",),
)
