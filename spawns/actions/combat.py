"""How a player kills an NPC."""

import logging
import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from spawns import rules
from spawns.actions import lifecycle
from spawns.models import Npc
from world.access import tokens
from world.actions.disputes import beaten
from world.actions.inventory import free_slot, put_in_bag, require_free_slot
from world.actions.money import reward
from world.actions.playing import attempt_by, require_existed
from world.actions.quests import count_toward_quests
from world.actions.xp import award_xp
from world.disputes.models import Dispute
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal
from world.geo.fixes import Fix, require_in_reach
from world.models import Attempt, Event, Player
from world.phases.actions.audience import is_open_to
from world.sessions.guessing import GuessLimit

logger = logging.getLogger("spawns")

KILL_CODE_GUESSES = GuessLimit("kill code", misses=5, window=timedelta(minutes=1))


@dataclass(frozen=True)
class Blow:
    npc: Npc
    loot_lost: bool = False


def attack(*, player: Player, marker_id: str, fix: Fix) -> Blow:
    with attempt_by(player, Attempt.Action.ATTACK, fix) as (lock, player, attempt):
        npc = _npcs(lock).filter(pk=_as_uuid(marker_id)).first()
        if npc:
            attempt.aim(npc.point, fix, npc.point.place)
            attempt.lost_to(npc.killer)
        if npc is None or not npc.alive or not is_open_to(lock, npc.point, player):
            raise Refusal(Code.NOT_AVAILABLE, _("It is already dead."))
        point = npc.point
        if point.played_by_actor:
            raise Refusal(
                Code.NOT_AVAILABLE, _("An actor plays this one. Defeat them, then enter their code.")
            )
        require_in_reach(lock.game, fix, point.place)
        if player.attack_ready_at and lock.now < player.attack_ready_at:
            seconds = math.ceil((player.attack_ready_at - lock.now).total_seconds())
            raise Refusal(Code.COOLDOWN, _("You can attack again in %(seconds)d s.") % {"seconds": seconds})

        player.attack_ready_at = lock.now + timedelta(seconds=lock.game.attack_cooldown_seconds)
        player.save(update_fields=["attack_ready_at"])
        npc.hit_points = rules.after_blow(npc.hit_points, point.template.damage_per_attack)
        if npc.hit_points == 0:
            return _slay(lock, npc, player)
        npc.save(update_fields=["hit_points"])
        logger.info("[COMBAT] NPC hit npc=%s point=%s left=%d", npc.pk, point.pk, npc.hit_points)
        lock.emit("npc.hit", point, npc=npc.pk, hit_points=npc.hit_points)
        return Blow(npc)


def enter_kill_code(*, player: Player, code: str, age: timedelta | None = None) -> Blow:
    """With `age` it was entered with no signal, so the player knew of neither a rival nor the loot."""
    with attempt_by(player, Attempt.Action.KILL_CODE, age=age) as (lock, player, attempt):
        KILL_CODE_GUESSES.check(player.pk)
        acted = _npcs(lock).filter(point__played_by_actor=True).exclude(code="")
        npc = acted.filter(code=tokens.tidy_code(code)).first()
        if npc:
            attempt.aim(npc.point)
            attempt.lost_to(npc.killer)
        if npc and not is_open_to(lock, npc.point, player):
            npc = None
        if npc:
            require_existed(lock, player, npc.spawned_at)
        if npc and not npc.alive and age is not None:
            raise _too_late(lock, npc, player)
        if npc is None or not npc.alive:
            KILL_CODE_GUESSES.count_miss(player.pk)
            raise _wrong_code()
        if age is not None and npc.point.template.loot:
            require_free_slot(lock, player)
        return _slay(lock, npc, player)


def _wrong_code() -> Refusal:
    return Refusal(Code.WRONG_CODE, _("That code is wrong, or has been used."))


def _too_late(lock: Lock, npc: Npc, player: Player) -> Refusal:
    if npc.killer is None or npc.died_at is None:
        return _wrong_code()
    kills = Event.objects.filter(game=lock.game, kind="npc.slain", subject_id=str(npc.point_id))
    kill = kills.filter(data__npc=str(npc.pk)).values_list("data", flat=True).first() or {}
    return beaten(
        lock,
        player,
        prize=f"npc:{npc.pk}",
        label=npc.point.template.name,
        winner=npc.killer,
        won_at=datetime.fromisoformat(kill["happened_at"]) if "happened_at" in kill else npc.died_at,
        entry_id=UUID(kill["entry"]) if kill.get("entry") else None,
        code=Code.WRONG_CODE,
    )


def credit_claimant(lock: Lock, dispute: Dispute) -> None:
    """A GM has ruled that their code came first."""
    if npc := _npcs(lock).filter(pk=dispute.prize.partition(":")[2]).first():
        template = npc.point.template
        award_xp(dispute.claimant, template.xp)
        reward(lock, dispute.claimant, template.money, "kill", template.name)
        count_toward_quests(lock, dispute.claimant, template.pk)


def _npcs(lock: Lock) -> QuerySet[Npc]:
    return Npc.objects.filter(point__game=lock.game).select_related("point__template__loot")


def _as_uuid(marker_id: str) -> UUID:
    try:
        return UUID(marker_id)
    except ValueError:
        return UUID(int=0)


def _slay(lock: Lock, npc: Npc, player: Player) -> Blow:
    template = npc.point.template
    award_xp(player, template.xp)
    reward(lock, player, template.money, "kill", template.name)
    slot = free_slot(lock, player)
    entry = put_in_bag(lock, player, template.loot, slot) if template.loot and slot else None
    lifecycle.die(lock, npc.point, npc, player, xp=template.xp, entry=entry and entry.pk)
    count_toward_quests(lock, player, template.pk)
    if entry:
        count_toward_quests(lock, player, entry.item_id)
    return Blow(npc, loot_lost=template.loot is not None and entry is None)
