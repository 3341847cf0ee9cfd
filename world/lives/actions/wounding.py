"""A hit that wounds, and the codes that a PDA keeps for it."""

from datetime import timedelta

from world.access import tokens
from world.actions.playing import turn_of
from world.engine.lock import Lock
from world.engine.refusals import Code
from world.lives import rules
from world.lives.actions import dying, returning
from world.lives.actions.clocks import timer_then
from world.lives.models import WOUNDED, Life, Wound
from world.lives.signals import player_wounded
from world.models import Game, Player
from world.models.events import Recipients

# A PDA keeps the codes of so many coming wounds.
CODES_AHEAD = 8


def wound_code_of(game: Game, token_salt: str, number: int) -> str:
    text = tokens.derive_code(f"wound {token_salt} {game.reset_after_event} {number}", 7)
    return text + rules.check_character(text)


def medic_key_of(player: Player) -> str:
    """With it, their PDA signs receipts."""
    return tokens.derive_token("medic", player.token_salt)


def coming_numbers(latest: int) -> range:
    return range(latest + 1, latest + 1 + CODES_AHEAD)


def take_hit(*, player: Player, age: timedelta | None = None, number: int | None = None) -> Life:
    """`number` is that of the code which their PDA shows. It is ahead if an earlier hit did not count."""
    with turn_of(player, despite=[dying.DEAD, Code.NOT_BRIEFED], age=age) as (lock, player):
        life, moment = dying.life_of(lock, player), lock.happened_at or lock.now
        is_new = number in coming_numbers(life.wounds)
        ended_since = Wound.objects.filter(player=player, until__gt=moment, until__lte=lock.now)
        treated_since = ended_since.order_by("until").last()
        if is_new and treated_since:
            # The phone knows that the hit came after the treatment, which a slow link has dated too late.
            lock.happened_at, treated_since = treated_since.until, None
        is_over = treated_since or dying.has_returned_since(lock, player, moment)
        if life.alive and not life.wounded_at and not is_over:
            if lock.game.bleed_out_seconds:
                _wound(lock, life, number if number and is_new else life.wounds + 1)
            else:
                dying.die(lock, player, cause=Life.Cause.HIT)
        return dying.life_now(lock, player)


def _wound(lock: Lock, life: Life, number: int) -> None:
    player, moment = life.player, lock.happened_at or lock.now
    life.wounds, life.wounded_at = number, moment
    life.wound_code = wound_code_of(lock.game, player.token_salt, number)
    life.wait_until(timer_then(lock) + timedelta(seconds=lock.game.bleed_out_seconds))
    returning.save(life)
    Wound.objects.create(player=player, code=life.wound_code, since=moment)
    lock.emit("life.wounded", life, player=player, recipients=Recipients.with_team(player))
    player_wounded.send(lock, player)
    # Here, since no timer fires once the game is over.
    lock.happened_at = None
    dying.bleed_out_if_due(lock, life)


def follow_settings(lock: Lock, changed: set[str]) -> None:
    """Once a hit kills, PDAs offer no treatment, so nobody may stay wounded."""
    if "bleed_out_seconds" in changed and not lock.game.bleed_out_seconds:
        for life in Life.objects.filter(WOUNDED, game=lock.game).select_related("player"):
            dying.die(lock, life.player, cause=Life.Cause.HIT)


def tell_all_teams(lock: Lock, player: Player) -> None:
    """A wounded player has changed sides or is leaving, so the lists of wounded teammates change."""
    for life in Life.objects.filter(WOUNDED, player=player):
        teams = frozenset(lock.game.teams.values_list("pk", flat=True))
        lock.emit("life.wound_moved", life, recipients=Recipients(teams=teams))
