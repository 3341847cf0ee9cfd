"""Steps that the actions behind a GM's edits share."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from world.actions.signals import audience_changing
from world.engine.lock import Lock
from world.engine.refusals import Code, Refusal

Row = TypeVar("Row", bound=models.Model)


def current(lock: Lock, row: Row) -> Row:
    """The row as it is now, under the lock; the caller's copy may predate a pickup."""
    return type(row)._default_manager.get(pk=row.pk, game=lock.game)


def assign(lock: Lock, row: models.Model, values: Mapping[str, Any]) -> set[str]:
    """Set and check the fields, and say which changed. Raises `ValidationError`."""
    changed = {name for name, value in values.items() if row._state.adding or getattr(row, name) != value}
    for name in changed:
        value = values[name]
        if isinstance(value, models.Model) and getattr(value, "game_id", None) != lock.game.pk:
            raise ValidationError({name: _("That belongs to another game.")})
        setattr(row, name, value)
    runtime = [field.name for field in row._meta.fields if not field.editable]
    row.clean_fields(exclude=runtime)
    row.clean()
    if "team_ids" in changed and not row._state.adding:
        audience_changing.send(lock, row)
    return changed


def next_number(rows: models.QuerySet[Any]) -> int:
    return (rows.aggregate(highest=models.Max("number"))["highest"] or 0) + 1


def refuse_past(lock: Lock, field: str, moment: datetime | None) -> None:
    if moment and moment < lock.now:
        raise ValidationError({field: _("That time has passed.")})


def require_story_on(lock: Lock) -> None:
    """For what a GM starts or sends by hand, which an ordinary pause allows."""
    if lock.game.over_since(lock.now):
        raise ValidationError(_("The game is over. Reopen it first."))
    require_no_cease_fire(lock)


def require_no_cease_fire(lock: Lock) -> None:
    if lock.game.emergency_at:
        raise Refusal(Code.CEASE_FIRE, _("A cease-fire is in force. Give the all-clear first."))
