"""Deleting in batches what may be too much for one hold of the lock."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import models
from django.db.models.deletion import ProtectedError, RestrictedError, get_candidate_relations_to_delete
from django.utils.translation import gettext as _

from world.engine.batches import Work
from world.models import Game, Job
from world.models.purposes import SetUp, purpose_of, tables, way_to_game

# So many rows of history can go in one transaction with what they point at.
FEW = 5000


def clear(work: Work, rows: models.QuerySet[Any]) -> None:
    for part in work.parts(rows, _("Deleting")):
        part.delete()


def loosen_history(work: Work, model: type[models.Model], keys: Sequence[Any]) -> None:
    """Ahead of deleting these rows, does to a long history what deleting them would do to it."""
    for relation in get_candidate_relations_to_delete(model._meta):
        key: Any = relation.remote_field
        rule = key.remote_field.on_delete
        if isinstance(purpose_of(key.model), SetUp) or rule not in (models.CASCADE, models.SET_NULL):
            continue
        rows = key.model._base_manager.filter(**{f"{key.name}__in": keys})
        if not rows.order_by()[FEW:].exists():
            continue
        if rule is models.CASCADE:
            clear(work, rows)
        else:
            for part in work.parts(rows, _("Deleting")):
                part.update(**{key.name: None})


def empty_game(work: Work) -> None:
    for model in dependents_first():
        rows = model._base_manager.filter(**{str(way_to_game(model)): work.lock.game.pk})
        # Tables that hold on to each other go together, with the game's own row.
        with suppress(ProtectedError, RestrictedError):
            clear(work, rows)
        work.give_way()


def dependents_first() -> list[type[models.Model]]:
    ordered: list[type[models.Model]] = []
    begun: set[Any] = {Game, Job}
    in_games = [model for model in tables() if way_to_game(model)]

    def visit(model: Any) -> None:
        if model in begun or model not in in_games:
            return
        begun.add(model)
        for key in model._meta.concrete_fields:
            if key.is_relation:
                visit(key.related_model._meta.concrete_model)
        ordered.append(model)

    for model in in_games:
        visit(model)
    return ordered[::-1]
