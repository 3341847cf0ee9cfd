"""What a GM does with a claim that arrived second but says that it was first."""

from collections.abc import Callable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import current
from world.actions.inventory import deliver_waiting_rewards, forget_find, free_slot, note_find
from world.actions.quests import count_toward_quests
from world.actions.signals import LostClaim
from world.disputes.models import Dispute
from world.disputes.signals import claim_upheld
from world.engine.lock import Lock, locked
from world.engine.systems import declared
from world.messages.actions.messages import send_message
from world.models import BagEntry, Player


def open_dispute(lock: Lock, claimant: Player, claim: LostClaim) -> None:
    moves = Dispute.objects.filter(game=lock.game, prize=claim.prize, state=Dispute.State.MOVED)
    if moved := moves.order_by("claimed_at").first():
        if moved.claimed_at <= claim.claimed_at:
            return
        claim = claim._replace(winner=moved.claimant, won_at=moved.claimed_at)
    dispute, is_new = Dispute.objects.get_or_create(
        game=lock.game, claimant=claimant, prize=claim.prize, defaults=claim._asdict()
    )
    if is_new:
        lock.emit("dispute.opened", dispute, player=claimant)


def move_item(*, dispute: Dispute, by: str = "") -> Dispute:
    """The claimant gets the item, and all that the deed earns. The winner keeps their progress and XP."""
    with locked(dispute.game_id, by=by) as lock:
        dispute = current(lock, dispute)
        if not _settle(dispute, Dispute.State.MOVED):
            return dispute
        if not can_move(dispute):
            raise ValidationError(_("No item was won, so there is nothing to move."))
        claimant, winner = dispute.claimant, dispute.winner
        entry = _disputed_entry(dispute.entry_id, claimant) if dispute.entry_id else None
        if entry:
            winner = entry.player
            _move_entry(lock, entry, claimant)
        lock.emit("dispute.moved", dispute, player=claimant, entry=dispute.entry_id, to=claimant.name)
        _pass_on_other_claims(lock, dispute)
        _credit(lock, dispute, entry)
        # A message and not a notice, since either may have no signal now.
        if entry:
            names = {"item": entry.item.name, "claimant": claimant.name, "winner": str(winner)}
            text = _("%(item)s goes from %(winner)s to %(claimant)s, who found it first.") % names
        else:
            names = {"prize": dispute.label, "claimant": claimant.name}
            text = _("%(prize)s: a game master has ruled that %(claimant)s was first.") % names
        for player in filter(None, (winner, claimant)):
            send_message(game=lock.game, player=player, text=text)
    return dispute


def can_move(dispute: Dispute) -> bool:
    return dispute.entry_id is not None or bool(_crediting(dispute))


def _crediting(dispute: Dispute) -> list[Callable[[Lock, Dispute], None]]:
    kind = dispute.prize.partition(":")[0]
    return [
        one for system in declared() if system.subject == kind for one in claim_upheld.receivers_in(system)
    ]


def _move_entry(lock: Lock, entry: BagEntry, claimant: Player) -> None:
    winner, slot = entry.player, free_slot(lock, claimant)
    if slot is None:
        raise ValidationError(_("The bag of %(name)s is full. Nothing was moved.") % {"name": claimant.name})
    entry.player, entry.slot, entry.acquired_at = claimant, slot, lock.now
    entry.save()
    forget_find(entry)
    note_find(lock, entry)
    lock.emit("bag.taken_away", entry.item, player=winner, entry=entry.pk)
    deliver_waiting_rewards(lock, winner)


def _credit(lock: Lock, dispute: Dispute, entry: BagEntry | None) -> None:
    """Quests judge it as a deed of the claimed time, which arrives only now."""
    outer, lock.happened_at = lock.happened_at, dispute.claimed_at
    try:
        for credit in _crediting(dispute):
            credit(lock, dispute)
        if entry:
            count_toward_quests(lock, dispute.claimant, entry.item_id)
    finally:
        lock.happened_at = outer


def dismiss(*, dispute: Dispute, by: str = "") -> Dispute:
    with locked(dispute.game_id, by=by) as lock:
        dispute = current(lock, dispute)
        if _settle(dispute, Dispute.State.DISMISSED):
            lock.emit("dispute.dismissed", dispute, player=dispute.claimant)
    return dispute


def _settle(dispute: Dispute, state: Dispute.State) -> bool:
    """False if it has been settled so already."""
    if dispute.state == state:
        return False
    if dispute.state != Dispute.State.OPEN:
        raise ValidationError(_("This claim has already been settled the other way."))
    dispute.state = state
    dispute.save(update_fields=["state"])
    return True


def _disputed_entry(entry_id: UUID, claimant: Player) -> BagEntry:
    entry = BagEntry.objects.filter(pk=entry_id).exclude(player=claimant).first()
    if entry is None:
        raise ValidationError(_("It is no longer in the winner's bag. You can give the player another."))
    if not entry.found:
        text = _("The winner passed it on, and %(name)s has it now. You can give the player another.")
        raise ValidationError(text % {"name": entry.player.name})
    return entry


def _pass_on_other_claims(lock: Lock, moved: Dispute) -> None:
    """They are now against the new owner, so only those that say they were earlier still remain."""
    others = Dispute.objects.filter(game=lock.game, prize=moved.prize, state=Dispute.State.OPEN)
    for later in others.filter(claimed_at__gte=moved.claimed_at):
        dismiss(dispute=later)
    others.update(winner=moved.claimant, won_at=moved.claimed_at)
