"""What the verbs send, and what one system tells another."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from world.engine.lock import Lock
from world.engine.row_images import among
from world.engine.signals import Signal
from world.models import Game, Player


class Deed(NamedTuple):
    """What a player has done toward a system's kind of objective."""

    kind: str
    target_ids: tuple[Any, ...]
    amount: int
    counts_in_repeats: bool


class LostClaim(NamedTuple):
    """A claim that arrived second, but says that it was first."""

    prize: str
    label: str
    claimed_at: datetime
    winner: Player | None
    won_at: datetime
    entry_id: UUID | None


class Undone(NamedTuple):
    """The rows that an undo has written, as keys by model."""

    # When the change was made.
    since: datetime
    returned: Mapping[Any, Collection[Any]]
    # Each with what its columns held before the undo.
    reverted: Mapping[Any, Mapping[Any, Mapping[str, Any]]]
    removed: Mapping[Any, Collection[Any]]

    def keys_of(self, model: Any) -> list[Any]:
        return [*self.returned.get(model, ()), *self.reverted.get(model, ())]

    def rows(self, model: Any, *related: str) -> list[Any]:
        """Those that have returned or were reverted, as they are now."""
        table = model._base_manager.prefetch_related(*related)
        return [row for some in among(table, self.keys_of(model)) for row in some]

    def touches(self, model: Any) -> bool:
        return bool(self.keys_of(model) or self.removed.get(model))


# A change was undone. Timed rows are settled next. Raise a `ValidationError` to refuse the undo.
change_undone = Signal[[Lock, Undone], None]()
# Before a player's turn: bring up to date whatever it depends on, so that a late tick changes no outcome.
turn_began = Signal[[Lock], None]()
# Raise a `Refusal` to bar the player, unless its code is among those that the action ignores.
turn_checked = Signal[[Lock, Player, Collection[str]], None]()
# The game was paused or has ended.
play_stopped = Signal[[Lock], None]()
# The boundary or a no-go area has changed.
ground_changed = Signal[[Lock], None]()
# A stored row is about to be saved with other `team_ids`. Raise a `ValidationError` to refuse that.
audience_changing = Signal[[Lock, Any], None]()

# The player has collected or killed one of the item or the foe with this id.
target_taken = Signal[[Lock, Player, UUID], None]()
# Answers whether a quest wanted it.
deed_done = Signal[[Lock, Player, Deed], bool]()
target_renamed = Signal[[Lock, Any], None]()
claim_lost = Signal[[Lock, Player, LostClaim], None]()

# These two are here since no system imports another.
# A deadly emission has swept the field: when, and since when a phone could know that it would then.
emission_struck = Signal[[Lock, datetime, datetime], None]()
# Sentences that a GM should read before planning a deadly emission.
ask_emission_warnings = Signal[[Game], Iterable[str]]()
