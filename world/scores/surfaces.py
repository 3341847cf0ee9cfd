from world.models import Event
from world.surfaces.console import Console


def _points(event: Event) -> str:
    return f"{event.label} {event.data['amount']:+}: {event.data['reason']}".removesuffix(": ")


CONSOLE = Console(scripts=("scores/console.js",), event_details={"points.given": _points})
