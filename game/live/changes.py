"""What has happened in a game since a hub last looked."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from world.db.compiled import compiled, only
from world.engine.systems import declared
from world.models import Event, Game
from world.surfaces.pda import gathered

# Past this many events it is cheaper to read the present afresh than to follow them.
MAX_EVENTS = 2000
# Events about these may change any marker, bag or quest.
SWEEPING_SUBJECTS = {
    *("game", "item", "foe", "quest", "area", "import", "clock", "team", "phase"),
    *gathered("sweeping_subjects"),
}
# Events about these may change the game's fields and any marker, but nothing that is a player's own.
FIELD_SUBJECTS = {subject for one in declared() if one.game_fields for subject in one.game_fields.subjects}


@dataclass(frozen=True)
class Changes:
    """Events say only what to read again. What is read may be newer than the last of them,
    which does no harm: the later events then find no difference.
    """

    game: Game
    events: list[Event]
    everything: bool
    # Whether every player's own state may have changed too. Only with `everything`.
    everyone: bool

    @property
    def cursor(self) -> int:
        return self.game.last_event_number

    def ids_of(self, subject: str) -> set[str]:
        return set(self._ids.get(subject, ()))

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for event in self.events:
            if event.subject_id:
                ids[event.subject].append(event.subject_id)
        return ids


def read_changes(game_id: int, cursor: int | None) -> Changes:
    game = only(Game, _game(game_id))
    latest = game.last_event_number
    # A cursor ahead of the game means that a backup was restored.
    if cursor is None or cursor > latest:
        return Changes(game, [], everything=True, everyone=True)
    first = max(cursor, latest - MAX_EVENTS) + 1
    events = _events(game_id, first, latest) if first <= latest else []
    subjects = {event.subject for event in events}
    everyone = bool(subjects & SWEEPING_SUBJECTS) or first > cursor + 1
    return Changes(game, events, everything=everyone or bool(subjects & FIELD_SUBJECTS), everyone=everyone)


@compiled
def _game(game_id: int) -> QuerySet[Game]:
    return Game.objects.filter(pk=game_id).order_by()


@compiled
def _events(game_id: int, first: int, last: int) -> QuerySet[Event]:
    return Event.objects.filter(game_id=game_id, number__gte=first, number__lte=last).order_by("number")
