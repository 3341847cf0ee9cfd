from world.surfaces.pda import Pda

PDA = Pda(
    styles=("collectibles/plan.css",),
    tabs=("collectibles/pda_tab.html",),
    views=("collectibles/pda_view.html",),
)
