"""Checks what must hold of every game, whatever has crashed. It only reads."""

from world.db.reading import one_moment
from world.engine.systems import declared
from world.models import Game


def audit(game_id: int) -> list[str]:
    """What is wrong with the game, in plain sentences."""
    checks = [check for system in declared() for check in system.invariants]
    with one_moment():
        game = Game.objects.filter(pk=game_id).first()
        return [finding for check in checks for finding in check(game)] if game else []
