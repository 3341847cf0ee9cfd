"""What a game's set-up allows although its GM will hardly want it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from django.db.models import Model

from world.engine.signals import Signal
from world.models import Game


class Flaw(NamedTuple):
    # A whole sentence, translated.
    text: str
    # The rows on whose pages it is shown.
    about: Collection[Model] = ()


# The rehearsal shows them, and so do the pages of the rows that they are about.
ask_flaws = Signal[[Game], Iterable[Flaw]]()
# Sentences for a GM who is about to delete these rows, which are given as keys by model.
ask_dependents = Signal[[Game, Mapping[Any, Collection[Any]]], Iterable[str]]()


def flaws_of(game: Game, about: Model | None = None) -> list[str]:
    """All of the game's, or those about one row. It only reads."""
    return sentences(find_flaws(game), about)


def find_flaws(game: Game) -> list[Flaw]:
    return [flaw for answer in ask_flaws.send(game) for flaw in answer]


def sentences(flaws: Iterable[Flaw], about: Model | None = None) -> list[str]:
    return list(dict.fromkeys(flaw.text for flaw in flaws if about is None or about in flaw.about))
