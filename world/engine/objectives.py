from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db.models import Model
from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class ObjectiveKind:
    """A system tells of progress with `world.actions.quest_progress.count_objective`."""

    # In the API and the snapshot, such as "scan".
    name: str
    # For GMs, such as "Scan a tag".
    label: StrOrPromise
    # Where its targets are kept, and the names of that table's keys: one or two, or none with a text.
    table: type[Model] = field(default_factory=lambda: apps.get_model("world.Objective"))
    targets: tuple[str, ...] = ()
    # Whether it may be asked for more than once.
    counted: bool = True
    # Whether it takes `seconds`.
    timed: bool = False

    @property
    def target_models(self) -> list[Any]:
        return [self.table._meta.get_field(name).related_model for name in self.targets]
