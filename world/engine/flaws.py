"""What a game's set-up allows although its GM will hardly want it. Systems add their `flaws`."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Model

from world.engine.exposures import exposures_in
from world.engine.systems import declared
from world.models import Game


class Flaw(NamedTuple):
    # A whole sentence, translated.
    text: str
    # The rows on whose pages it is shown.
    about: Collection[Model] = ()


def flaws_of(game: Game, about: Model | None = None) -> list[str]:
    """All of the game's, or those about one row. It only reads."""
    return sentences(find_flaws(game), about)


def find_flaws(game: Game) -> list[Flaw]:
    exposed = [Flaw(one.text, (one.quest, one.target)) for one in exposures_in(game.pk)]
    return [*exposed, *(flaw for system in declared() for flaw in system.flaws(game))]


def sentences(flaws: Iterable[Flaw], about: Model | None = None) -> list[str]:
    return list(dict.fromkeys(flaw.text for flaw in flaws if about is None or about in flaw.about))
