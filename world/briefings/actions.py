from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.actions.playing import GATE, turn_of
from world.briefings.models import Briefing, Confirmation
from world.briefings.queries import briefings_for, confirmed_by
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.models import Game, Player

MOST_BRIEFINGS = 20


def create_briefing(*, game: Game, by: str = "", **values: Any) -> Briefing:
    with locked(game.pk, by=by) as lock:
        if Briefing.objects.filter(game=game).count() >= MOST_BRIEFINGS:
            raise ValidationError(_("A game can have at most %d briefings.") % MOST_BRIEFINGS)
        briefing = Briefing(game=lock.game)
        assign(lock, briefing, values)
        briefing.save(force_insert=True)
        lock.emit("briefing.created", briefing)
    return briefing


def update_briefing(*, briefing: Briefing, by: str = "", **values: Any) -> Briefing:
    """Confirmations stay, or a mended typing error would stop 200 players."""
    with locked(briefing.game_id, by=by) as lock:
        briefing = current(lock, briefing)
        if assign(lock, briefing, values):
            briefing.save()
            lock.emit("briefing.edited", briefing)
    return briefing


def delete_briefing(*, briefing: Briefing, by: str = "") -> None:
    with locked(briefing.game_id, by=by) as lock:
        briefing = current(lock, briefing)
        lock.emit("briefing.deleted", briefing)
        briefing.delete()


def _unconfirmed(player: Player) -> list[Briefing]:
    confirmed = confirmed_by(player)
    return [one for one in briefings_for(player) if one.pk not in confirmed]


def confirm(*, player: Player, ids: Collection[UUID]) -> None:
    with turn_of(player, despite=GATE) as (lock, player):
        for briefing in _unconfirmed(player):
            if briefing.pk in ids:
                Confirmation.objects.create(briefing=briefing, player=player)
                lock.emit("player.briefed", briefing, player=player)


def require_briefed(lock: Lock, player: Player, despite: Collection[str]) -> None:
    """What was done with no signal waits for the confirmation, so a new briefing loses nobody a find."""
    if lock.game.briefing_required and Code.NOT_BRIEFED not in despite and _unconfirmed(player):
        text = _("Read and confirm the briefing first.")
        raise Refusal(Code.NOT_BRIEFED, text, waits=lock.happened_at is not None)
