from world.management.base import ACTOR, GameCommand, add_game_option, find_game

__all__ = ["ACTOR", "GameCommand", "add_game_option", "find_game"]
