"""Choices by weight, kept as `{id: weight}`."""

from collections.abc import Collection, Mapping
from random import Random
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

WEIGHTS = (1, 1000)


def draw(weights: Mapping[str, int], rng: Random) -> str:
    # Sorted, because databases hand a JSON object's keys back in different orders.
    keys = sorted(weights)
    return rng.choices(keys, [weights[key] for key in keys])[0]


def require_known(field: str, weights: Mapping[str, int], known: Collection[Any]) -> None:
    if not weights.keys() <= {str(one) for one in known}:
        raise ValidationError({field: _("One of these is not in this game, or is of the wrong kind.")})
