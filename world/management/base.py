"""For commands, a system's too."""

from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.dispatch import Signal
from django.utils.module_loading import autodiscover_modules

from world.models import Change, Game
from world.models.jobs import shown_games

ACTOR = "command line"

# An app connects to it in its module `management.hooks`, which only commands import.
command_starting = Signal()


class GameCommand(BaseCommand):
    """A command that needs the database, and nothing of the web server."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        autodiscover_modules("management.hooks")
        command_starting.send(type(self))
        return super().execute(*args, **options)


def add_game_option(parser: CommandParser) -> None:
    parser.add_argument("--game", required=True, metavar="SLUG", help="the game's short name")


def find_game(slug: str) -> Game:
    game = shown_games().filter(slug=slug).first()
    if game is None:
        known = ", ".join(shown_games().order_by("slug").values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"There is no game {slug!r}. The games are: {known}.")
    return game


def how_to_undo(change: Change) -> str:
    return f"To take it back: zonekeeper undo --game {change.game.slug} {change.pk}"
