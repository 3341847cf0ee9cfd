from typing import Any

from django.core.management import CommandParser

from world.access.roles import OWNER
from world.games.actions.games import create_api_token
from world.management.base import ACTOR, GameCommand, find_game
from world.sessions.known_roles import all_roles


class Command(GameCommand):
    help = "Prints a new GM API token for a game. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the game's short name")
        roles = [role.name for role in all_roles()]
        parser.add_argument(
            "--role", choices=roles, default=OWNER.name, help="what it may do (default: owner)"
        )

    def handle(self, *, slug: str, role: str, **options: Any) -> None:
        self.stdout.write(create_api_token(game=find_game(slug), role=role, by=ACTOR))
