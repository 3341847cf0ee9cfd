from world.models.areas import Area
from world.models.events import Event
from world.models.games import ApiToken, Game
from world.models.items import BagEntry, Item
from world.models.players import LastPosition, Player
from world.models.quests import Foe, Objective, Quest, QuestRun
from world.models.strikes import Strike
from world.models.timed import Timed

__all__ = [
    "ApiToken",
    "Area",
    "BagEntry",
    "Event",
    "Foe",
    "Game",
    "Item",
    "LastPosition",
    "Objective",
    "Player",
    "Quest",
    "QuestRun",
    "Strike",
    "Timed",
]
