from typing import Any

from django.core.management import CommandParser

from spawns.actions.placing import respawn_all
from world.management.base import ACTOR, GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Removes all of a game's NPCs and spawns a new one at every enabled point. Pays no XP."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)

    def handle(self, *, game: str, **options: Any) -> None:
        self.stdout.write(f"Spawned {respawn_all(game=find_game(game), by=ACTOR)} NPC(s).")
