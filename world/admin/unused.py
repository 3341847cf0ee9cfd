"""A game without teams, phases or medics is not asked about them."""

from typing import Any

from world.models import Game, Phase, Team


def unused_fields(game: Game | None) -> set[str]:
    unused = set() if Team.objects.filter(game=game).exists() else {"team", "team_ids"}
    if not (game and game.medics_only):
        unused.add("medic")
    return unused if Phase.objects.filter(game=game).exists() else unused | {"phase"}


def without_unused(fieldsets: Any, game: Game | None) -> list[Any]:
    unused = unused_fields(game)
    kept = [
        (title, {**options, "fields": [name for name in options["fields"] if name not in unused]})
        for title, options in fieldsets
    ]
    return [(title, options) for title, options in kept if options["fields"]]
