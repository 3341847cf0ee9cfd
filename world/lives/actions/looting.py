"""Taking from the dead, by the code that their PDA shows."""

from datetime import timedelta

from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from world.access import tokens
from world.actions import inventory, money
from world.actions.playing import attempt_by
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.lives.actions.dying import life_of
from world.lives.models import Life
from world.models import BagEntry, Player
from world.sessions.guessing import GuessLimit

LOOT = "loot"
LOOT_GUESSES = GuessLimit("loot code", misses=10, window=timedelta(minutes=1))


class Loot(TypedDict):
    looter: str
    victim: str
    # Their names, and in the same order their ids in the looter's bag.
    items: list[str]
    entryIds: list[str]
    money: int


def loot(*, player: Player, code: str) -> Loot:
    with attempt_by(player, LOOT) as (lock, player, _attempt):
        life = _body_with(lock, player, code)
        victim = life.player
        if victim.team_id and victim.team_id == player.team_id:
            raise Refusal(Code.NOT_AVAILABLE, _("You cannot loot a teammate."))
        if life.loot:
            raise Refusal(Code.NOT_AVAILABLE, _("They have already been looted."))
        entries = _take_items(lock, victim, player)
        items, ids = [one.item.name for one in entries], [str(one.pk) for one in entries]
        amount = victim.money * lock.game.loot_money_percent // 100
        money.transfer(lock, victim, player, amount, LOOT)
        taken = Loot(looter=player.name, victim=victim.name, items=items, entryIds=ids, money=amount)
        life.loot = taken
        life.save()
        # The socket's notices are English. The PDA words its own, from the answer and from `death.loot`.
        what = ", ".join([*items, f"{amount} {lock.game.currency_name or 'money'}"])
        lock.emit("life.looted", life, player=victim, notice=f"{player.name} looted you: {what}.", loot=taken)
        lock.emit("life.took_loot", life, player=player, notice=f"You looted {victim.name}: {what}.")
    return taken


def _body_with(lock: Lock, looter: Player, typed: str) -> Life:
    LOOT_GUESSES.check(looter.pk)
    bodies = Life.objects.filter(game=lock.game, loot_code=tokens.tidy_code(typed)).exclude(loot_code="")
    for body in bodies.select_related("player"):
        # Their return may be due, and ends the code.
        if not (life := life_of(lock, body.player)).alive:
            return life
    LOOT_GUESSES.count_miss(looter.pk)
    raise Refusal(Code.WRONG_CODE, _("No dead player has that code. They may have returned."))


def _take_items(lock: Lock, victim: Player, looter: Player) -> list[BagEntry]:
    """As many as fit. If none does, the looter may make room and try again."""
    bag = list(victim.bag.exclude(slot=None).select_related("item").order_by("slot"))
    taken: list[BagEntry] = []
    for entry in lock.rng.sample(bag, min(len(bag), lock.game.loot_items)):
        if taken and inventory.free_slot(lock, looter) is None:
            break
        inventory.pass_on(lock, entry, victim, looter, LOOT)
        taken.append(entry)
    inventory.deliver_waiting_rewards(lock, victim)
    return taken
