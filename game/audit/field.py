"""What must hold of the things on the field, as they are now."""

from collections.abc import Iterator

from world.engine.systems import installed
from world.models import Game


def deadlines(game: Game) -> Iterator[str]:
    for system in installed():
        for row in system.rows.filter(system.waiting, game=game, due_at=None) if system.waiting else ():
            yield f"The {row._meta.verbose_name} {row} is waiting, but has no deadline."
