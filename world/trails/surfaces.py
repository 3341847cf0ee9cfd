from world.surfaces.console import Console

CONSOLE = Console(unlisted_events=("trail.judged",))
