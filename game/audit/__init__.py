"""Checks what must hold of every game, whatever has crashed. It only reads."""

from game.audit import bags, field, history
from world.db.reading import one_moment
from world.models import Game

CHECKS = (
    history.gapless_events,
    history.one_winner,
    history.nothing_twice,
    bags.every_item_in_one_bag,
    bags.slots,
    field.one_npc_a_point,
    field.pool_caps,
    field.deadlines,
)


def audit(game_id: int) -> list[str]:
    """What is wrong with the game, in plain sentences."""
    with one_moment():
        game = Game.objects.filter(pk=game_id).first()
        return [finding for check in CHECKS for finding in check(game)] if game else []
