from collections.abc import Iterator
from itertools import pairwise

from world.models import Game, JudgedTime


def no_moment_twice(game: Game) -> Iterator[str]:
    for judged in JudgedTime.objects.filter(player__game=game).select_related("player"):
        if any(earlier[1] >= later[0] for earlier, later in pairwise(judged.spans)):
            yield f"The trails of {judged.player} have told of one moment twice."
