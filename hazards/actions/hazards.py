"""A GM's edits."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hazards.models import Hazard
from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.lives.actions.returning import bases_changed
from world.models import Game

# Every phone gets and draws all the visible ones.
MOST_HAZARDS = 200


def create_hazard(*, game: Game, by: str = "", **values: Any) -> Hazard:
    with locked(game.pk, by=by) as lock:
        require_room(game, 1)
        hazard = Hazard(game=lock.game)
        assign(lock, hazard, values)
        hazard.save()
        lock.emit("hazard.created", hazard)
        if hazard.kind == Hazard.Kind.BASE:
            bases_changed(lock)
    return hazard


def update_hazard(*, hazard: Hazard, by: str = "", **values: Any) -> Hazard:
    with locked(hazard.game_id, by=by) as lock:
        hazard = current(lock, hazard)
        if changed := assign(lock, hazard, values):
            hazard.save(update_fields=[*changed, "changed_at"])
            lock.emit("hazard.edited", hazard, fields=sorted(changed))
            if hazard.kind == Hazard.Kind.BASE or "kind" in changed:
                bases_changed(lock)
    return hazard


def delete_hazard(*, hazard: Hazard, by: str = "") -> None:
    with locked(hazard.game_id, by=by) as lock:
        hazard = current(lock, hazard)
        lock.emit("hazard.deleted", hazard)
        hazard.delete()
        if hazard.kind == Hazard.Kind.BASE:
            bases_changed(lock)


def add_imported(lock: Lock, hazards: Sequence[Hazard]) -> None:
    """The import has checked them, and emits its one event."""
    Hazard.objects.bulk_create(hazards)
    if any(hazard.kind == Hazard.Kind.BASE for hazard in hazards):
        bases_changed(lock)


def require_room(game: Game, more: int) -> None:
    if Hazard.objects.filter(game=game).count() + more > MOST_HAZARDS:
        raise ValidationError(_("A game can have at most %d hazards.") % MOST_HAZARDS)
