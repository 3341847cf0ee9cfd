"""The crew as the console shows them."""

from collections.abc import Collection, Iterator
from typing import Any

from world.models import Game
from world.surfaces.console import Row, milliseconds


def members(game: Game, ids: Collection[Any] | None) -> Iterator[Row]:
    chosen = game.crew.all() if ids is None else game.crew.filter(pk__in=ids)
    for one in chosen.exclude(token_fingerprint="").select_related("position"):
        seen = getattr(one, "position", None)
        yield {
            "id": str(one.pk),
            "name": one.name,
            "state": one.role,
            "place": seen and [round(seen.latitude, 6), round(seen.longitude, 6)],
            "accuracy": seen and round(seen.accuracy),
            "seenAt": milliseconds(seen and seen.at),
        }
