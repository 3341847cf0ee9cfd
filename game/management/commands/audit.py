from typing import Any

from django.core.management import CommandError, CommandParser

from game.audit import audit
from world.management.base import GameCommand, find_game
from world.models.jobs import shown_games


class Command(GameCommand):
    help = "Checks that history, bags, NPCs and timers agree. It only reads, and is safe on a running game."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--game", metavar="SLUG", help="only this game")

    def handle(self, *, game: str | None, **options: Any) -> None:
        games = [find_game(game)] if game else list(shown_games().order_by("slug"))
        total = 0
        for one in games:
            findings = audit(one.pk)
            total += len(findings)
            for line in findings or ["in order."]:
                self.stdout.write(f"{one.slug}: {line}")
        if total:
            raise CommandError(f"The audit found {total} problem(s).")
        if not games:
            self.stdout.write("There are no games yet.")
