from typing import Any

from game.guards import logins
from world.management.base import GameCommand


class Command(GameCommand):
    help = "Forgets all wrong passwords, so that a GM who is locked out can sign in at once."

    def handle(self, **options: Any) -> None:
        logins.forgive_all()
        self.stdout.write("Everyone may try to sign in again.")
