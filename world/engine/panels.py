"""What systems add to a player's snapshot besides markers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar
from uuid import UUID

from world.geo.fixes import Fix
from world.models import Event, Game, Player


@dataclass(frozen=True)
class Fields:
    """Fields that are the same for every player. They are read again when maps read the whole game."""

    # A `TypedDict`, for the API's description.
    shape: type
    read: Callable[[Game], Mapping[str, Any]]
    # Events about these have them read again, with every marker, but not every player.
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True)
class PlayerFields:
    """Fields of the snapshot's `player`. They are read again after an event that names the player."""

    # A `TypedDict`, for the API's description.
    shape: type
    # For each of these players of one game, in a fixed number of queries.
    read: Callable[[Collection[Player]], Mapping[UUID, Mapping[str, Any]]]


@dataclass(frozen=True)
class Drift:
    """Those `PlayerFields` that change too often for an event each time. Hubs read them at every step."""

    # Whether they can change so in this game. It is asked when maps read the whole game.
    applies: Callable[[Game], bool]
    # Their values for a game's players, in one query. Whoever is left out keeps theirs.
    read: Callable[[int], Mapping[UUID, Mapping[str, Any]]]


# Given a player's team and their fix, if they have one. It makes no query.
Meter = Callable[[UUID | None, Fix | None], int | None]


@dataclass(frozen=True)
class Gauge:
    """A coarse level that follows from where a player stands, as the detector's signal does."""

    # Of the snapshot's field, and of the message that changes it. It is left out while there is no level.
    name: str
    # Asked when maps read the whole game. None for a game with no use for it.
    read: Callable[[Game], Meter | None]


@dataclass
class Told:
    """Encoded messages by player. Those in `resync` get a new snapshot first."""

    messages: dict[UUID, list[str]] = field(default_factory=lambda: defaultdict(list))
    resync: set[UUID] = field(default_factory=set)


class Panel(ABC):
    """Fields that differ from player to player, and the messages that keep them true.

    Each copy of a game's field has its own instance, which follows the players who are watching.
    """

    # A `TypedDict` of what `fields` answers, for the API's description.
    shape: ClassVar[type]

    @staticmethod
    @abstractmethod
    def read(game_id: int, events: Sequence[Event], player_ids: Collection[UUID]) -> Any:
        """All the queries, in a thread. The players are those who join, and those whom the events name."""

    @abstractmethod
    def apply(self, reading: Any, events: Sequence[Event]) -> Told:
        """Take in what `read` answered, with no query."""

    @abstractmethod
    def fields(self, player_id: UUID) -> Mapping[str, Any]: ...

    @abstractmethod
    def forget(self, player_id: UUID) -> None: ...

    def is_changed_by(self, player_id: UUID, fix: Fix) -> bool:
        """Whether the system's `follow_fix` must see this fix. It is asked of every one, so no query."""
        return False
