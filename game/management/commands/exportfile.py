from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from game.files import formats
from game.files.catalogue import catalogue
from world.db.whole_files import write_whole
from world.management.base import GameCommand, add_game_option, find_game


class Command(GameCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        known = catalogue()
        own = "".join(f"{' or '.join(one.writers)} for {one.name}; " for one in known.formats if one.writers)
        places = ", ".join(role.plural or role.name for role in known.roles.values())
        parser.description = (
            f"Writes a game's definitions to a file. Its extension picks the format: {own}"
            f".geojson, .kml, .gpx or .csv for {places} and areas; .zip for the whole set-up."
        )
        add_game_option(parser)
        parser.add_argument("file", metavar="FILE")

    def handle(self, *, game: str, file: str, **options: Any) -> None:
        path = Path(file)
        try:
            write_whole(path.resolve(), formats.export(find_game(game), path.name))
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from error
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}.") from error
        self.stdout.write(_("Wrote %(path)s.") % {"path": path})
