from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from world.games.actions.games import create_game
from world.management.base import ACTOR, GameCommand


class Command(GameCommand):
    help = "Creates an empty game."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the game's short name, such as autumn-raid")
        parser.add_argument("--time-zone", default=settings.TIME_ZONE, help="default: %(default)s")

    def handle(self, *, slug: str, time_zone: str, **options: Any) -> None:
        create_game(slug=slug, time_zone=time_zone, by=ACTOR)
        self.stdout.write(f"Created the game {slug}, in the time zone {time_zone}.")
