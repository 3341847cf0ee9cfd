"""Taking from the dead, by the code that their PDA shows."""

from datetime import datetime, timedelta

from django.db.models import F
from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from world.access import tokens
from world.actions import inventory, money
from world.actions.playing import attempt_by
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.lives.actions.dying import life_of, loot_code_of
from world.lives.models import Life, PastDeath
from world.models import BagEntry, Player
from world.models.standstills import CLOCK_SLACK
from world.sessions.guessing import GuessLimit

LOOT = "loot"
DEATH_UNREPORTED = "DEATH_UNREPORTED"
LOOT_GUESSES = GuessLimit("loot code", misses=10, window=timedelta(minutes=1))


class Loot(TypedDict):
    looter: str
    victim: str
    # Their names, and in the same order their ids in the looter's bag.
    items: list[str]
    entryIds: list[str]
    money: int


def loot(*, player: Player, code: str, age: timedelta | None = None) -> Loot:
    """Sent late, it counts if the victim was dead then, and takes only what they had by their return."""
    with attempt_by(player, LOOT, age=age) as (lock, player, _attempt):
        body = _body_with(lock, player, tokens.tidy_code(code))
        victim = body.player
        if victim == player or (victim.team_id and victim.team_id == player.team_id):
            raise Refusal(Code.NOT_AVAILABLE, _("You cannot loot a teammate."))
        if body.loot:
            raise Refusal(Code.NOT_AVAILABLE, _("They have already been looted."))
        entries = _take_items(lock, victim, player, body.until if isinstance(body, PastDeath) else lock.now)
        items, ids = [one.item.name for one in entries], [str(one.pk) for one in entries]
        amount = victim.money * lock.game.loot_money_percent // 100
        money.transfer(lock, victim, player, amount, LOOT)
        taken = Loot(looter=player.name, victim=victim.name, items=items, entryIds=ids, money=amount)
        body.loot = taken
        body.save()
        life = life_of(lock, victim)
        # The socket's notices are English. The PDA words its own, from the answer and from `death.loot`.
        what = ", ".join([*items, f"{amount} {lock.game.currency_name or 'money'}"])
        lock.emit(
            "life.looted",
            life,
            player=victim,
            notice=f"{player.name} looted you: {what}.",
            loot=taken,
            code=body.loot_code,
        )
        lock.emit("life.took_loot", life, player=player, notice=f"You looted {victim.name}: {what}.")
    return taken


def _body_with(lock: Lock, looter: Player, code: str) -> Life | PastDeath:
    LOOT_GUESSES.check(looter.pk)
    moment = lock.happened_at or lock.now
    bodies = Life.objects.filter(game=lock.game, loot_code=code, died_at__lte=moment + CLOCK_SLACK)
    for body in bodies.exclude(loot_code="").select_related("player"):
        # Their return may be due, and ends the code.
        if not (life := life_of(lock, body.player)).alive:
            return life
    if lock.happened_at and code:
        past = PastDeath.objects.filter(player__game=lock.game, loot_code=code)
        if found := past.filter(since__lte=moment + CLOCK_SLACK, until__gt=moment).first():
            return found
        if lock.now - moment < timedelta(minutes=lock.game.late_minutes) and _is_next_code(lock, code):
            raise Refusal(DEATH_UNREPORTED, _("Their phone has not reported the death yet."), waits=True)
    LOOT_GUESSES.count_miss(looter.pk)
    raise Refusal(Code.WRONG_CODE, _("No dead player has that code. They may have returned."))


def _is_next_code(lock: Lock, code: str) -> bool:
    lives = Life.objects.filter(game=lock.game)
    deaths = dict(lives.values_list("player_id", F("deaths") + F("skipped_codes")))
    salts = lock.game.players.values_list("pk", "token_salt")
    return any(loot_code_of(lock.game, salt, deaths.get(pk, 0) + 1) == code for pk, salt in salts)


def _take_items(lock: Lock, victim: Player, looter: Player, had_by: datetime) -> list[BagEntry]:
    """As many as fit. If none does, the looter may make room and try again."""
    bag = list(
        victim.bag.filter(acquired_at__lte=had_by).exclude(slot=None).select_related("item").order_by("slot")
    )
    taken: list[BagEntry] = []
    for entry in lock.rng.sample(bag, min(len(bag), lock.game.loot_items)):
        if taken and inventory.free_slot(lock, looter) is None:
            break
        inventory.pass_on(lock, entry, victim, looter, LOOT)
        taken.append(entry)
    inventory.deliver_waiting_rewards(lock, victim)
    return taken
