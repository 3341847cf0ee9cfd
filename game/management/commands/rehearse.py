import json
from typing import Any

from django.core.management import CommandError, CommandParser

from game.rehearsal import text
from game.rehearsal.forms import DEFAULT_SEED, RehearsalForm
from game.rehearsal.priority import give_way
from game.rehearsal.report import rehearse
from world.management.base import GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Simulates players on a copy of a game, and reports what they cannot finish. Writes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)
        parser.add_argument("--players", required=True, metavar="N", help="1 to 2,000")
        parser.add_argument("--hours", required=True, metavar="H", help="0.1 to 168")
        parser.add_argument(
            "--seed", default=DEFAULT_SEED, metavar="S", help="the same seed, the same answer"
        )
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")

    def run_from_argv(self, argv: list[str]) -> None:
        # Only here is the process the command's own.
        give_way()
        super().run_from_argv(argv)

    def handle(self, *, game: str, **options: Any) -> None:
        form = RehearsalForm(options)
        if not form.is_valid():
            raise CommandError(" ".join(str(error) for errors in form.errors.values() for error in errors))
        report = rehearse(find_game(game), **form.cleaned_data)
        self.stdout.write(json.dumps(report, indent=2) if options["json"] else "\n".join(text.lines(report)))
