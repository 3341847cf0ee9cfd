"""One player offers items and money under a short code, and another takes all of it or nothing."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from traders.models.handovers import Handover
from world.access import tokens
from world.actions.inventory import deliver_waiting_rewards, pass_on
from world.actions.money import transfer
from world.actions.playing import GATE, attempt_by, is_barred, turn_of
from world.db.compiled import compiled
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.models import BagEntry, Player
from world.sessions.guessing import GuessLimit

HANDOVER = "handover"
LIFETIME = timedelta(minutes=5)
CODE_LENGTH = 8
MOST_OPEN = 5
GUESSES = GuessLimit("handover code", misses=10, window=timedelta(minutes=1))


class Parcel(NamedTuple):
    handover: Handover
    entries: list[BagEntry]


def offer(*, player: Player, entry_ids: Sequence[UUID], money: int) -> tuple[Handover, str]:
    """Answers the code too, which is not stored."""
    if not (entry_ids or money):
        raise ValidationError(_("Choose something to hand over."))
    if len(set(entry_ids)) < len(entry_ids):
        raise ValidationError({"entry_ids": _("One thing cannot be handed over twice.")})
    with turn_of(player) as (lock, player):
        if len(_carried(player, entry_ids)) < len(entry_ids):
            raise Refusal(Code.NOT_AVAILABLE, _("That is no longer in your bag."))
        if money > player.money:
            raise Refusal(Code.NOT_ENOUGH_MONEY, _("There is not enough money."))
        if _open_offers(lock, player).count() >= MOST_OPEN:
            raise Refusal(Code.COOLDOWN, _("You have too many open hand-overs. Wait until one runs out."))
        code = tokens.new_code(CODE_LENGTH)
        while _with_code(lock, code).exists():
            code = tokens.new_code(CODE_LENGTH)
        handover = Handover.objects.create(
            game=lock.game,
            giver=player,
            code_fingerprint=tokens.code_fingerprint(code),
            entry_ids=[str(one) for one in entry_ids],
            money=money,
            expires_at=lock.now + LIFETIME,
        )
        lock.emit("handover.offered", handover, player=player, items=len(entry_ids), money=money)
    return handover, code


def cancel(*, player: Player, handover_id: UUID) -> Handover:
    """One that was taken stays taken."""
    with turn_of(player, despite=GATE) as (lock, player):
        _cancel(lock, player, _open_offers(lock, player).filter(pk=handover_id))
        return Handover.objects.get(giver=player, pk=handover_id)


def cancel_all(lock: Lock, player: Player) -> None:
    if _has_offered(player.pk):
        _cancel(lock, player, _open_offers(lock, player))


def look_at(*, player: Player, code: str) -> Parcel:
    with turn_of(player) as (lock, player):
        return _parcel_for(lock, player, code)


def accept(*, player: Player, code: str) -> Parcel:
    with attempt_by(player, HANDOVER) as (lock, player, _attempt):
        handover, entries = parcel = _parcel_for(lock, player, code)
        giver = handover.giver
        for entry in entries:
            pass_on(lock, entry, giver, player, HANDOVER)
        transfer(lock, giver, player, handover.money, HANDOVER)
        handover.state, handover.taker_name = Handover.State.TAKEN, player.name
        handover.save(update_fields=["state", "taker_name"])
        items, money = len(entries), handover.money
        lock.emit("handover.given", handover, player=giver, to=player.name, items=items, money=money)
        lock.emit("handover.taken", handover, player=player, items=items, money=money)
        deliver_waiting_rewards(lock, giver)
    return parcel


def _parcel_for(lock: Lock, taker: Player, code: str) -> Parcel:
    GUESSES.check(taker.pk)
    handover = _with_code(lock, code).select_related("giver").first()
    if handover is None:
        GUESSES.count_miss(taker.pk)
        raise Refusal(Code.WRONG_CODE, _("No hand-over in this game has that code."))
    giver = handover.giver
    if giver == taker:
        raise Refusal(Code.NOT_AVAILABLE, _("That is your own code. Show it to another player."))
    if handover.state == Handover.State.TAKEN:
        raise Refusal(Code.NOT_AVAILABLE, _("%(name)s has already taken it.") % {"name": handover.taker_name})
    # The giver may have been struck down in a crowd, whose offers are not all cancelled yet.
    if handover.state == Handover.State.CANCELLED or is_barred(lock, giver):
        raise Refusal(Code.NOT_AVAILABLE, _("That hand-over is cancelled."))
    if handover.expires_at <= lock.now:
        raise Refusal(Code.NOT_AVAILABLE, _("That code has run out. Ask for a new one."))
    entries = _carried(giver, handover.entry_ids)
    lacking = _("%(name)s no longer has all of it.") % {"name": giver.name}
    if len(entries) < len(handover.entry_ids):
        raise Refusal(Code.NOT_AVAILABLE, lacking)
    if giver.money < handover.money:
        raise Refusal(Code.NOT_ENOUGH_MONEY, lacking)
    return Parcel(handover, entries)


def _cancel(lock: Lock, giver: Player, offers: QuerySet[Handover]) -> None:
    for handover in offers.select_related("giver"):
        handover.state = Handover.State.CANCELLED
        handover.save(update_fields=["state"])
        lock.emit("handover.cancelled", handover, player=giver)


def _carried(player: Player, entry_ids: Sequence[UUID | str]) -> list[BagEntry]:
    return list(
        player.bag.filter(pk__in=entry_ids).exclude(slot=None).select_related("item").order_by("slot")
    )


def _open_offers(lock: Lock, giver: Player) -> QuerySet[Handover]:
    return Handover.objects.filter(giver=giver, state=Handover.State.OPEN, expires_at__gt=lock.now)


@compiled
def _has_offered(giver_id: UUID) -> QuerySet[Handover, UUID]:
    """Asked for each of thousands who die together."""
    offers = Handover.objects.filter(giver_id=giver_id, state=Handover.State.OPEN)
    return offers.values_list("giver_id", flat=True)


def _with_code(lock: Lock, code: str) -> QuerySet[Handover]:
    return Handover.objects.filter(game=lock.game, code_fingerprint=tokens.code_fingerprint(code))
