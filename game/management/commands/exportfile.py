from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext as _

from game.files import formats
from game.management.base import GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Writes a game's definitions to a file. Its extension picks the format: .toml for collectibles."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)
        parser.add_argument("file", metavar="FILE")

    def handle(self, *, game: str, file: str, **options: Any) -> None:
        path = Path(file)
        path.write_bytes(formats.export(find_game(game), path.name))
        self.stdout.write(_("Wrote %(path)s.") % {"path": path})
