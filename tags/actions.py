from datetime import timedelta
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tags.models import Claim, Tag, tags_of
from world.access import tokens
from world.actions.disputes import beaten
from world.actions.editing import assign, current, next_number
from world.actions.inventory import put_in_bag, require_free_slot
from world.actions.playing import attempt_by, require_existed
from world.actions.quest_editing import target_changed
from world.actions.quest_progress import count_objective
from world.actions.quests import count_toward_quests
from world.actions.xp import award_xp
from world.disputes.models import Dispute
from world.engine.cloning import Cloning
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.models import Attempt, Game, Player
from world.phases.actions.audience import is_open_to
from world.sessions.guessing import GuessLimit

MOST_AT_ONCE = 500
MOST_IN_A_GAME = 5000
TAG_GUESSES = GuessLimit("tag code", misses=10, window=timedelta(minutes=1))
CLAIM = "claim tag"
SCAN = "scan"
KEEP_CODES = "keep_tag_codes"


class Find(NamedTuple):
    tag: Tag
    slot: int | None


class FoundAgain(Find):
    """It gave nothing, but counted toward a quest."""


def make_tags(*, game: Game, count: int = 1, by: str = "", **values: Any) -> list[Tag]:
    """A batch that is alike but for its numbers and codes."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise ValidationError({"count": _("Make 1 to %(most)d tags at a time.") % {"most": MOST_AT_ONCE}})
    with locked(game.pk, by=by) as lock:
        if tags_of(game).count() + count > MOST_IN_A_GAME:
            raise ValidationError(
                {"count": _("A game has at most %(most)d tags.") % {"most": MOST_IN_A_GAME}}
            )
        assign(lock, Tag(game=lock.game), values)
        first = next_number(tags_of(game))
        batch = Tag.objects.bulk_create(
            Tag(game=lock.game, number=number, **values) for number in range(first, first + count)
        )
        for tag in batch:
            lock.emit("tag.created", tag)
        lock.emit("tags.made", count=count)
    return batch


def edit_tag(*, tag: Tag, by: str = "", **values: Any) -> Tag:
    with locked(tag.game_id, by=by) as lock:
        tag = current(lock, tag)
        if "mode" in assign(lock, tag, values) and tag.claims.exists():
            raise ValidationError({"mode": _("This cannot change once the tag has been found.")})
        tag.save()
        lock.emit("tag.edited", tag)
        target_changed(lock, tag)
    return tag


def void_tag(*, tag: Tag, by: str = "") -> bool:
    """What it has given stays given. Answers whether anything changed."""
    return _set_voided(tag, True, "tag.voided", by)


def restore_tag(*, tag: Tag, by: str = "") -> bool:
    return _set_voided(tag, False, "tag.restored", by)


def _set_voided(tag: Tag, voided: bool, event_kind: str, by: str) -> bool:
    with locked(tag.game_id, by=by) as lock:
        tag = current(lock, tag)
        if tag.voided == voided:
            return False
        tag.voided = voided
        tag.save(update_fields=["voided"])
        lock.emit(event_kind, tag)
        return True


def delete_tag(*, tag: Tag, by: str = "") -> None:
    with locked(tag.game_id, by=by) as lock:
        lock.emit("tag.deleted", tag)
        tag.delete()
        if not tags_of(lock.game).exists():
            lock.emit("tags.gone")


def claim_tag(*, player: Player, code: str, age: timedelta | None = None) -> Find:
    with attempt_by(player, CLAIM, age=age) as (lock, player, attempt):
        TAG_GUESSES.check(player.pk)
        tag = tags_of(lock.game).filter(code=tokens.tidy_code(code)).select_related("item").first()
        if tag:
            attempt.aim(tag)
        if tag is None or not is_open_to(lock, tag, player):
            TAG_GUESSES.count_miss(player.pk)
            raise Refusal(Code.WRONG_CODE, _("No tag in this game has that code."))
        require_existed(lock, player, tag.created_at)
        if _counts_again(lock, player, tag):
            return FoundAgain(tag, None)
        _require_available(lock, player, tag, attempt)
        entry = tag.item and put_in_bag(lock, player, tag.item, require_free_slot(lock, player))
        entry_id = entry.pk if entry else None
        claimed_at = lock.happened_at or lock.now
        tag.claims.create(player=player, arrived_at=lock.now, claimed_at=claimed_at, entry_id=entry_id)
        award_xp(player, tag.xp)
        lock.emit("tag.claimed", tag, player=player, xp=tag.xp, entry=entry_id)
        count_objective(lock, player, SCAN, tag.pk)
        if tag.item_id:
            count_toward_quests(lock, player, tag.item_id)
    return Find(tag, entry.slot if entry else None)


def _counts_again(lock: Lock, player: Player, tag: Tag) -> bool:
    """Whoever found it before their quest asked for it could otherwise never finish."""
    is_theirs = not tag.voided and tag.claims.filter(player=player).exists()
    return is_theirs and count_objective(lock, player, SCAN, tag.pk, in_repeats=False)


def _require_available(lock: Lock, player: Player, tag: Tag, attempt: Attempt) -> None:
    if tag.voided:
        raise Refusal(Code.NOT_AVAILABLE, _("This tag is no longer in the game."))
    rivals = Claim.objects.filter(tag=tag).select_related("player")
    first = (rivals if tag.mode == Tag.Mode.ONCE else rivals.filter(player=player)).first()
    if first:
        attempt.lost_to(first.player)
        raise beaten(
            lock,
            player,
            prize=f"tag:{tag.pk}",
            label=f"{tag.item} ({tag})" if tag.item else str(tag),
            winner=first.player,
            won_at=first.claimed_at,
            entry_id=first.entry_id,
        )


def credit_claimant(lock: Lock, dispute: Dispute) -> None:
    """The tag is now theirs, so they can also scan it again for a later quest."""
    claims = Claim.objects.filter(tag__pk=dispute.prize.partition(":")[2]).select_related("tag")
    if claim := claims.first():
        claim.player, claim.claimed_at = dispute.claimant, dispute.claimed_at
        claim.save()
        award_xp(dispute.claimant, claim.tag.xp)
        lock.emit("tag.reassigned", claim.tag, player=dispute.claimant, xp=claim.tag.xp)
        count_objective(lock, dispute.claimant, SCAN, claim.tag_id)


def clone_tags(cloning: Cloning) -> None:
    if KEEP_CODES in cloning.choices:
        for tag in cloning.each(tags_of(cloning.source)):
            # A quest that asks for it may have had it copied already.
            copy = cloning.copy_of(Tag, tag.pk)
            copy.code = tag.code
            copy.save(update_fields=["code"])
