"""The demo's rooms: a config file's, and one whose mushroom evolves fast enough to watch."""

from pathlib import Path

from collectibles.actions.defining import save_collectible, save_room, save_rule
from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from game.files import formats
from world.items.actions import save_item
from world.models import Game

CONFIG = Path(__file__).with_name("collectibles.toml")
STAGES = {901: "Quick Mushroom", 902: "Swollen Mushroom", 903: "Glowing Mushroom"}


def add_rooms(game: Game) -> None:
    formats.import_files(game, [CONFIG], by="")
    young, swollen, glowing = (
        save_item(item=CollectibleItem(game=game), number=number, name=name)
        for number, name in STAGES.items()
    )
    for item, becomes in ((young, swollen), (swollen, glowing)):
        save_rule(rule=EvolutionRule(game=game), item=item, becomes=becomes, minutes=0.75, variance=0.25)
    room = save_room(room=Room(game=game), number=1, name="Greenhouse")
    # Taking it starts the show again, for whoever comes too late.
    save_collectible(
        spawn=Collectible(game=game), room=room, number=1, original_item=young, x=200, y=150, respawn=0.25
    )
