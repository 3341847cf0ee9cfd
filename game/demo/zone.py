"""Something to spend finds on, something to fear, and somewhere to hide."""

from typing import Any

from artifacts.models import ArtifactType
from game.demo import picture
from hazards.actions.hazards import create_hazard
from hazards.models import Hazard
from traders.actions.editing import create_trader
from world.items.actions import save_item
from world.models import Game

Kind = Hazard.Kind


def add_trader(game: Game) -> None:
    medkit = save_item(item=ArtifactType(game=game), name="Medkit", value=40, heals=50, treats_wounds=True)
    vest = save_item(item=ArtifactType(game=game), name="Lead vest", value=150, resist_percent=40)
    create_trader(
        game=game,
        name="Old Sid",
        stock=[
            {"item": medkit, "price": 80},
            {"item": vest, "price": 300, "count": 1, "restock_minutes": 5},
        ],
        **picture.place_at(420, 610)._asdict(),
    )


def add_hazards(game: Game) -> None:
    hazards: tuple[tuple[str, str, tuple[int, int, int], dict[str, Any]], ...] = (
        (Kind.ANOMALY, "The Burner", (660, 160, 60), {"dose_per_minute": 60}),
        (Kind.ANOMALY, "Whirligig", (290, 640, 35), {"dose_per_minute": 30, "visible": False}),
        (Kind.SHELTER, "Bunker", (190, 690, 40), {}),
        (Kind.BASE, "Outpost", (470, 130, 40), {"wait_seconds": 15}),
    )
    for kind, name, blob, values in hazards:
        outline = picture.polygon(picture.blob(*blob, 20))
        create_hazard(game=game, kind=kind, name=name, geometry=outline, **values)
