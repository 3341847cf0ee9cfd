"""Checks what must hold of every game, whatever has crashed. It only reads."""

from game.audit import bags, field, history, money, quests, teams
from world.db.reading import one_moment
from world.engine.systems import declared
from world.models import Game

CHECKS = (
    history.gapless_events,
    bags.every_item_in_one_bag,
    bags.slots,
    money.money_is_its_ledger,
    money.transfers_cancel_out,
    field.deadlines,
    teams.points_stay_with_their_team,
    quests.places,
    quests.each_paid_once,
    quests.prerequisites,
)


def audit(game_id: int) -> list[str]:
    """What is wrong with the game, in plain sentences."""
    checks = [*CHECKS, *(check for system in declared() for check in system.invariants)]
    with one_moment():
        game = Game.objects.filter(pk=game_id).first()
        return [finding for check in checks for finding in check(game)] if game else []
