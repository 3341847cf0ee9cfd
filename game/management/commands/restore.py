import sys
from getpass import getpass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from game import environment, restored
from game.backups import folder, known_address, numbering, ordering, reading, restoring
from game.runtime import data_folder
from world.models import Game


class Command(BaseCommand):
    help = "Brings back a backup, from either kind of database. Stop the server first."
    requires_system_checks: list[str] = []
    _password = ""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="or a folder, for its newest backup")
        parser.add_argument("--replace", action="store_true", help="discard the games that are there now")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if file.is_dir():
            file = self._newest_in(file)
            self.stdout.write(f"The newest backup there is {file.name}.")
        with data_folder.without_servers(), reading.opened(file, self._ask_password) as backup:
            restoring.restore(backup, replace=replace)
            numbering.skip_lost_ids(backup.made_at)
        restored.note(backup.made_at)
        # This machine's clock may be behind that of the one which made the backup.
        ordering.next_rank(backup.rank)
        games = ", ".join(Game.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        self.stdout.write(f"Restored the backup of {backup.made_at}. Games: {games}.")
        if address := known_address.read():
            self.stdout.write(f"Phones and printed cards know the server as {address}: serve it there.")
        restored_key = (settings.DATA_DIR / folder.SECRET_KEY).read_text(encoding="utf-8").strip()
        if environment.secret_key(settings.DATA_DIR) != restored_key:
            self.stderr.write(
                "ZONEKEEPER_SECRET_KEY is not the backup's key. Unset it, or cards cannot be shown again "
                "and everyone is signed out."
            )

    def _ask_password(self, accounts: list[str]) -> str:
        """Once, also if two files need it."""
        self._password = self._password or self._read_password(accounts)
        return self._password

    def _read_password(self, accounts: list[str]) -> str:
        question = f"It is encrypted. The password of {' or '.join(accounts)}, as it was then: "
        if sys.stdin.isatty():
            return getpass(question)
        self.stdout.write(question)
        return sys.stdin.readline().rstrip("\r\n")

    def _newest_in(self, place: Path) -> Path:
        ranks = {}
        # macOS leaves a hidden twin beside each file on a stick.
        for path in filter(Path.is_file, place.glob("[!.]*.zip")):
            try:
                ranks[path] = reading.rank_of(path)
            except CommandError as error:
                self.stderr.write(f"Passed over: {str(error).removesuffix(' Nothing was changed.')}")
        if not ranks:
            raise CommandError(f"There is no backup in {place}.")
        return max(ranks, key=ranks.__getitem__)
