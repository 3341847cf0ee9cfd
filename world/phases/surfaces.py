from world.engine import plans
from world.surfaces.console import Console

CONSOLE = Console(
    scripts=("world/console-timeline.js",),
    styles=("world/console-timeline.css",),
    page_data=lambda game: {"timeline-subjects": plans.subjects()},
)
