from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _

from game.files import formats
from game.management.base import ACTOR, GameCommand, add_game_option, find_game

LISTED = 50


class Command(GameCommand):
    help = "Loads collectible configs (.toml, .default, .data) into a game: all of the files, or none."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)
        parser.add_argument("files", nargs="+", metavar="FILE", help="a later file wins")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *, game: str, files: list[str], dry_run: bool, verbosity: int, **options: Any) -> None:
        paths = [Path(file) for file in files]
        try:
            summary = formats.import_files(find_game(game), paths, by=ACTOR, dry_run=dry_run)
        except ValidationError as error:
            raise CommandError("\n".join([_("Nothing was changed."), *error.messages])) from error
        for section in summary.sections(None if verbosity > 1 else LISTED):
            self.stdout.write(f"{section.outcome.label}: {section.total}")
            for entry in section.entries:
                self.stdout.write(f"  {entry.what} ({entry.file})")
            if section.left_out:
                self.stdout.write(
                    "  " + _("and %(count)s more; -v 2 lists all") % {"count": section.left_out}
                )
        if not summary.changes_anything:
            self.stdout.write(_("Nothing to change."))
        elif dry_run:
            self.stdout.write(_("This was a dry run: nothing was changed."))
