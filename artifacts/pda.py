from world.surfaces.pda import Pda

PDA = Pda(
    scripts=("artifacts/pda.js",), styles=("artifacts/pda.css",), controls=("artifacts/pda_controls.html",)
)
