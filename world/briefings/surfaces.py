from world.surfaces.console import Console
from world.surfaces.pda import Pda

CONSOLE = Console(unlisted_events=("player.briefed",))
PDA = Pda(scripts=("briefings/pda.js",), styles=("briefings/briefing.css",), when=("briefingVersion",))
