"""Which tables and columns a whole game's file has. The models' purposes decide."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.apps import apps

from game.files.catalogue import catalogue
from world.files.roles import SetUpRows
from world.models import Game
from world.models.purposes import SetUp, purpose_of, set_up_models
from world.models.teams import Team, TeamIds

# A game keeps its own names. The base map has a part of its own.
NOT_SETTINGS = {"name", "slug", "base_map"}


def columns_of(model: Any) -> list[Any]:
    left_out = NOT_SETTINGS if model is Game else {"game"}
    return [
        column
        for column in model._meta.concrete_fields
        if (column.editable or column.name in _purpose(model).also)
        and not (column.primary_key or column.name in left_out)
    ]


@cache
def weighed_by(model: Any) -> Mapping[str, Any]:
    return {name: apps.get_model(label) for name, label in _purpose(model).weights.items()}


def heirs_of(model: Any) -> list[Any]:
    return [heir for heir in set_up_models() if model in heir._meta.get_parent_list()]


def rules_of(model: Any) -> SetUpRows:
    return catalogue().set_up.get(model) or SetUpRows()


def in_order() -> list[Any]:
    """Each after those that it points at."""
    ordered: list[Any] = []
    begun = {Game}

    def visit(model: Any) -> None:
        if model in begun or model not in set_up_models():
            return
        begun.add(model)
        targets = [column.related_model for column in columns_of(model) if column.is_relation]
        targets += [Team for column in columns_of(model) if isinstance(column, TeamIds)]
        for other in (*heirs_of(model), *targets, *weighed_by(model).values()):
            visit(other._meta.concrete_model)
        ordered.append(model)

    for model in sorted(set_up_models(), key=lambda model: model._meta.label):
        visit(model)
    return ordered


def _purpose(model: Any) -> SetUp:
    said = purpose_of(model)
    return said if isinstance(said, SetUp) else SetUp()
