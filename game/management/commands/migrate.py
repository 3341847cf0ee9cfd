from typing import Any

from django.core.management.commands import migrate
from django.db.models.signals import pre_migrate

from game.backups import schema
from game.runtime import database


class Command(migrate.Command):
    help = "Updates the database's tables. Before an upgrade, it makes a backup in the data folder."

    def handle(self, *args: Any, **options: Any) -> None:
        # Sent once the plan is known, and not for --check or --plan.
        pre_migrate.connect(_back_up)
        try:
            super().handle(*args, **options)
        finally:
            pre_migrate.disconnect(_back_up)


def _back_up(plan: list[tuple[Any, bool]], **kwargs: Any) -> None:
    # It comes for every app.
    pre_migrate.disconnect(_back_up)
    if any(not is_backwards for _migration, is_backwards in plan) and schema.applied():
        database.back_up_before_upgrade()
