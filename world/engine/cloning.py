from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePath
from typing import Any, TypeVar
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import models

from world.engine.lock import Lock
from world.models import Game

Row = TypeVar("Row", bound=models.Model)


@dataclass
class Cloning:
    """One game's set-up on its way into another, whose lock is held."""

    lock: Lock
    source: Game
    # How much later the new event is.
    shift: timedelta
    copies: dict[tuple[Any, Any], Any] = field(default_factory=dict)

    def draft(self, row: Row, **values: Any) -> Row:
        """An unsaved copy of what a GM can edit, which points at the copies made so far."""
        copy: Any = type(row)()
        for column in row._meta.concrete_fields:
            if column.primary_key or not column.editable or column.name in values:
                continue
            value = getattr(row, column.attname)
            if column.name == "game":
                value = self.lock.game
            elif column.is_relation:
                value = self.copy_of(column.related_model, value)
            elif isinstance(column, models.FileField):
                value = copy_of_file(value)
            setattr(copy, column.name, value)
        for name, value in values.items():
            setattr(copy, name, value)
        for model in (copy._meta.concrete_model, *copy._meta.get_parent_list()):
            self.copies[model, row.pk] = copy
        return copy

    def copy(self, row: Row, **values: Any) -> Row:
        copy = self.draft(row, **values)
        copy.save()
        return copy

    def weights(self, model: Any, weights: dict[str, int]) -> dict[str, int]:
        copies = {key: self.copies.get((model, UUID(key))) for key in weights}
        return {str(copy.pk): weights[key] for key, copy in copies.items() if copy}

    def copy_of(self, model: Any, pk: Any) -> Any:
        if pk is None:
            return None
        copy = self.copies[model._meta.concrete_model, pk]
        # A column that points at a proxy takes only an instance of that proxy.
        return copy if isinstance(copy, model) else model._default_manager.get(pk=copy.pk)


def copy_of_file(stored: Any) -> Any:
    """Each game keeps its own, since its folder decides who may see it."""
    if not stored or not stored.storage.exists(stored.name):
        return ""
    with stored.open("rb"):
        return ContentFile(stored.read(), name=PurePath(stored.name).name)
