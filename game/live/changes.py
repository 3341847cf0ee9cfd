"""What has happened in a game since a hub last looked."""

from dataclasses import dataclass

from django.db.models import QuerySet

from world.db.compiled import compiled, only
from world.engine.systems import declared
from world.models import Event, Game

# Past this many events it is cheaper to read the present afresh than to follow them.
MAX_EVENTS = 2000
# Events about these may change any marker, bag or quest.
SWEEPING_SUBJECTS = {
    *("game", "item", "foe", "quest", "area", "import", "clock", "team", "phase"),
    *(subject for system in declared() for subject in system.sweeping_subjects),
}


@dataclass(frozen=True)
class Changes:
    """Events say only what to read again. What is read may be newer than the last of them,
    which does no harm: the later events then find no difference.
    """

    game: Game
    events: list[Event]
    everything: bool

    @property
    def cursor(self) -> int:
        return self.game.last_event_number

    def ids_of(self, subject: str) -> set[str]:
        return {event.subject_id for event in self.events if event.subject == subject and event.subject_id}


def read_changes(game_id: int, cursor: int | None) -> Changes:
    game = only(Game, _game(game_id))
    latest = game.last_event_number
    # A cursor ahead of the game means that a backup was restored.
    if cursor is None or cursor > latest:
        return Changes(game, [], everything=True)
    first = max(cursor, latest - MAX_EVENTS) + 1
    events = _events(game_id, first, latest) if first <= latest else []
    sweeping = any(event.subject in SWEEPING_SUBJECTS for event in events)
    return Changes(game, events, everything=sweeping or first > cursor + 1)


@compiled
def _game(game_id: int) -> QuerySet[Game]:
    return Game.objects.filter(pk=game_id).order_by()


@compiled
def _events(game_id: int, first: int, last: int) -> QuerySet[Event]:
    return Event.objects.filter(game_id=game_id, number__gte=first, number__lte=last).order_by("number")
