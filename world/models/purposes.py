"""What a model's rows are for. Each model says it once, as `purpose`, and the rest follows.

| purpose | clone and export | backup | erasing positions |
|---|---|---|---|
| `SetUp` | yes | yes | stays |
| `Play` | no | yes | stays |
| `Secret` | no | yes | goes, if it tells `whereabouts` or is `personal` |
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db.models import Model, Q, QuerySet

GAME = "world.Game"


@dataclass(frozen=True)
class SetUp:
    """What a GM prepares: the editable columns. The other columns are the state of play."""

    # Columns that belong to the set-up although no form edits them.
    also: tuple[str, ...] = ()
    # Columns that hold `{id: weight}`, each with the label of the model whose ids they are.
    weights: Mapping[str, str] = field(default_factory=dict)
    # The rows whose times are planned on the calendar, and so move when the event is postponed.
    on_calendar: Q = field(default_factory=Q)


@dataclass(frozen=True)
class Play:
    """What came of playing, or of running the server."""

    # Whether its rows stay when play is reset, as a message does. Otherwise they are deleted.
    outlives_reset: bool = False
    # Whether its rows come back when the deletion that took them along is undone. Who is in a room does not.
    returns: bool = field(default=True, compare=False)


@dataclass(frozen=True)
class Secret:
    """What lets someone in, gives away where a player was, or tells of the person behind a player."""

    whereabouts: bool = False
    personal: bool = False


Purpose = SetUp | Play | Secret


def purpose_of(model: type[Model]) -> Purpose | None:
    """A proxy has its table's. A model with a table of its own inherits none."""
    said = vars(model._meta.concrete_model).get("purpose")
    return said if isinstance(said, Purpose) else None


def tables() -> list[type[Model]]:
    return [model for model in apps.get_models() if not model._meta.proxy]


def set_up_models() -> list[type[Model]]:
    return [model for model in tables() if isinstance(purpose_of(model), SetUp)]


def erased_models() -> list[type[Model]]:
    return [model for model in tables() if isinstance(said := purpose_of(model), Secret) and said != Secret()]


def way_to_game(model: type[Model]) -> str | None:
    """The shortest lookup along required keys, such as `player__game`."""
    ways = [("", model)]
    for way, reached in ways:
        if reached._meta.label == GAME:
            return way.removeprefix("__") or "pk"
        keys: list[Any] = [one for one in reached._meta.fields if one.is_relation and not one.null]
        seen = {known for _way, known in ways}
        ways += [(f"{way}__{key.name}", key.related_model) for key in keys if key.related_model not in seen]
    return None


def rows_in_game(model: type[Model], game_id: int) -> QuerySet[Any]:
    return model._default_manager.filter(**{str(way_to_game(model)): game_id})
