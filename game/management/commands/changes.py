from typing import Any

from django.core.management import CommandParser

from world.changes.queries.titles import title_of
from world.management.base import GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Lists a game's recent deletions, bulk actions and imports, the newest first."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)

    def handle(self, *, game: str, **options: Any) -> None:
        found = find_game(game)
        for change in found.changes.all():
            at, state = change.at.astimezone(found.zone), " (undone)" if change.undone_at else ""
            self.stdout.write(f"{change.pk}  {at:%Y-%m-%d %H:%M}  {change.actor}  {title_of(change)}{state}")
