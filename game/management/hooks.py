"""What happens before every `GameCommand`, a system's too."""

from typing import Any

from django.dispatch import receiver

from game.runtime import database
from world.management.base import command_starting


@receiver(command_starting)
def require_current_database(**kwargs: Any) -> None:
    database.require_current()
