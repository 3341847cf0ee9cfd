from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from django.core.management import BaseCommand, CommandError, CommandParser

from game.backups import erasing, schema, writing


class Command(BaseCommand):
    help = "Writes every game, with uploads and keys, to one ZIP file. The server may be running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: Any) -> None:
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        if file.exists() and not (file.is_file() and is_zipfile(file)):
            raise CommandError(f"{file} exists and is not a backup. Choose another name.")
        schema.require_reachable()
        try:
            writing.write(file)
        except OSError as error:
            raise CommandError(f"No backup was made in {file.parent}: {error}.") from error
        erasing.note_made_by_hand(file)
        self.stdout.write(f"Backed up to {file}. It holds the server's keys: keep it private.")
