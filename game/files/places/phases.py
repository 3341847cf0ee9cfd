"""A file names a spawn's phase. One that the game lacks is made, and waits for a GM to start it."""

from collections.abc import Sequence
from functools import cached_property

from django.utils.translation import gettext as _

from game.files.places.values import BadValue, read_name
from world.actions.importing import NewSpawn
from world.engine.lock import Lock
from world.models import Game, Phase
from world.phases.actions.phases import MOST_PHASES, create_phase
from world.rules.names import name_key

FIELD = "phase"
LONGEST_NAME = 100


class PhaseNames:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.new: list[str] = []

    @cached_property
    def in_game(self) -> list[str]:
        return list(Phase.objects.filter(game=self._game).values_list("name", flat=True))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(self.in_game)}

    def read(self, text: str) -> str:
        """As the game spells it. Raises `BadValue`."""
        name = read_name(text, LONGEST_NAME)
        if name_key(name) not in self._spellings:
            if len(self.in_game) + len(self.new) >= MOST_PHASES:
                raise BadValue(_("A game can have at most %d phases.") % MOST_PHASES)
            self._spellings[name_key(name)] = name
            self.new.append(name)
        return self._spellings[name_key(name)]


def with_phases(lock: Lock, spawns: Sequence[NewSpawn]) -> Sequence[NewSpawn]:
    """Puts each phase in the place of its name."""
    if not (names := {one.values[FIELD] for one in spawns if FIELD in one.values}):
        return spawns
    phases = {phase.name: phase for phase in Phase.objects.filter(game=lock.game, name__in=names).reverse()}
    for name in sorted(names - phases.keys()):
        phases[name] = create_phase(game=lock.game, by=lock.by, name=name)
    return [
        one._replace(values={**one.values, FIELD: phases[one.values[FIELD]]}) if FIELD in one.values else one
        for one in spawns
    ]
