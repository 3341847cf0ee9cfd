from world.engine import plans
from world.surfaces.console import Console

CONSOLE = Console(
    scripts=("phases/console.js",),
    styles=("phases/console.css",),
    page_data=lambda game: {"timeline-subjects": plans.subjects()},
)
