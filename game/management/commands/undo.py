from typing import Any

from django.core.management import CommandError, CommandParser

from world.changes.actions.undoing import undo_change
from world.changes.queries.titles import title_of
from world.engine.refusals import Refusal
from world.management.base import ACTOR, GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Undoes a deletion, a bulk action or an import. The server may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)
        parser.add_argument("number", type=int, metavar="NUMBER", help="as the command `changes` lists it")

    def handle(self, *, game: str, number: int, **options: Any) -> None:
        if (change := find_game(game).changes.filter(pk=number).first()) is None:
            raise CommandError(f"This game has no change {number}. The command `changes` lists them.")
        try:
            is_new = undo_change(change=change, by=ACTOR)
        except Refusal as refusal:
            raise CommandError(refusal.message) from refusal
        self.stdout.write(f"{'Undone' if is_new else 'Already undone'}: {title_of(change)}")
