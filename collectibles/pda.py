from world.surfaces.pda import Pda

PDA = Pda(
    scripts=("collectibles/pda.js",),
    styles=("collectibles/plan.css", "collectibles/pda.css"),
    tabs=("collectibles/pda_tab.html",),
    views=("collectibles/pda_view.html",),
)
