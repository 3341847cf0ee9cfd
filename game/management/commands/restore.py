from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from game import environment
from game.backups import folder, reading, restoring
from world.models import Game


class Command(BaseCommand):
    help = "Brings back a backup, from either kind of database. Stop the server first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard the games that are there now")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        with reading.opened(file) as backup:
            restoring.restore(backup, replace=replace)
        games = ", ".join(Game.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        self.stdout.write(f"Restored the backup of {backup.made_at}. Games: {games}.")
        restored_key = (settings.DATA_DIR / folder.SECRET_KEY).read_text(encoding="utf-8").strip()
        if environment.secret_key(settings.DATA_DIR) != restored_key:
            self.stderr.write(
                "ZONEKEEPER_SECRET_KEY is not the backup's key. Unset it, or cards cannot be shown again "
                "and everyone is signed out."
            )
