from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from world.engine.lock import Lock
from world.engine.signals import Signal
from world.geo.geometry import Place
from world.geo.ground import middle_of
from world.models import Game, Player
from world.models.teams import admits


@dataclass(frozen=True, kw_only=True)
class Base:
    """A place where the dead return."""

    # Unique in the game, and the same from one asking to the next, such as a row's UUID.
    key: str
    name: str
    # A GeoJSON polygon. `world.geo.ground.circle_around` makes one of a circle.
    geometry: Any
    wait_seconds: int
    # As text. Empty for everyone.
    team_ids: Collection[str] = ()
    # Over 0, the dead who have waited return together, every so many seconds.
    wave_seconds: int = 0
    # How often in a row one player may return here. None for no limit.
    uses_in_a_row: int | None = None

    @cached_property
    def place(self) -> Place:
        return middle_of(self.geometry)

    def is_used_up_by(self, uses: int) -> bool:
        return self.uses_in_a_row is not None and uses >= self.uses_in_a_row

    def is_for(self, team_id: UUID | None) -> bool:
        return admits(self.team_ids, team_id)


# Free what they hold.
player_died = Signal[[Lock, Player], None]()
# At a base, by their timer or by a marshal's word.
player_returned = Signal[[Lock, Player], None]()
# They cannot play until they are treated, or have died and returned.
player_wounded = Signal[[Lock, Player], None]()
# They can play again, also if that undoes a death which the server had assumed.
player_treated = Signal[[Lock, Player], None]()
# Given a game's id. Whenever its answer changes, a system calls `returning.bases_changed`.
ask_bases = Signal[[int], Iterable[Base]]()
# Whether a system can kill in this game, so that PDAs and the console show death.
ask_can_kill = Signal[[Game], bool]()
