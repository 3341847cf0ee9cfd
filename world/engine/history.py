"""For the systems' invariants and scores, which read the history."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any
from uuid import UUID

from django.db.models import Count, Func, QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace
from django.utils.translation import gettext as _

from world.models import Event, Game

ROWS_A_FETCH = 5000
SUSPECTS_A_READ = 400
FOR_THE_SERVER = {"recipients", "marker", "alarm", "check_in"}
AN_ID = re.compile("[0-9a-f]{8}-?(?:[0-9a-f]{4}-?){3}[0-9a-f]{12}")
# An undo has put the thing back into an earlier state.
REWOUND = "change.rewound"


def in_flat_memory(rows: QuerySet[Any], *columns: Any) -> Iterator[Any]:
    """Only these columns, as tuples. Making an instance of each row would be most of an audit."""
    return rows.values_list(*columns).iterator(ROWS_A_FETCH)


class Detail(Func):
    """One value in an event's `data`, as text, without decoding the rest. Null if it has none."""

    output_field = TextField()

    def __init__(self, key: str) -> None:
        super().__init__("data", Value(key))

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="(%(expressions)s)", arg_joiner=" ->> ")

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "CAST(json_extract(%(expressions)s) AS TEXT)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=", '$.' || ")


def key_text(column: str) -> Func:
    """A UUID as its 32 digits, which are quicker to read and compare."""
    return Replace(Cast(column, TextField()), Value("-"), output_field=TextField())


@dataclass(frozen=True)
class NothingTwice:
    """An invariant: each kind of event happens to a thing once, until one of its others has."""

    once_until: Mapping[str, Collection[str]]
    # These may start every thing anew without naming it.
    resets: Collection[str] = ()
    # Whether the later of two such events really repeats the earlier.
    repeats: Callable[[Event, Event], bool] = lambda earlier, later: True

    def __call__(self, game: Game) -> Iterator[str]:
        allows = defaultdict(list)
        for kind, causes in self.once_until.items():
            for cause in causes:
                allows[cause].append(kind)
        allows[REWOUND] = list(self.once_until)
        spent: dict[tuple[str, str], int] = {}
        events = game.events_since_reset.filter(kind__in={*self.once_until, *allows, *self.resets}).order_by(
            "number"
        )
        suspects = []
        for number, kind, subject_id in in_flat_memory(events, "number", "kind", "subject_id"):
            if kind in self.resets:
                spent.clear()
            for allowed in allows[kind]:
                spent.pop((allowed, subject_id), None)
            if kind in self.once_until:
                if earlier := spent.get((kind, subject_id)):
                    suspects.append((earlier, number))
                spent[kind, subject_id] = number
            if len(suspects) == SUSPECTS_A_READ:
                yield from self._repeated(game, suspects)
                suspects.clear()
        yield from self._repeated(game, suspects)

    def _repeated(self, game: Game, pairs: list[tuple[int, int]]) -> Iterator[str]:
        found = {one.number: one for one in game.events.filter(number__in=set(chain(*pairs)))}
        for first, second in pairs:
            if self.repeats(found[first], event := found[second]):
                yield f"{event.kind} happened twice to {event.label}: events {first} and {second}."


def count_of(kind: str) -> Callable[[Game], Mapping[UUID, int]]:
    """A score: how many events of this kind name each player."""

    def count(game: Game) -> Mapping[UUID, int]:
        counts = game.events_since_reset.filter(kind=kind).values_list("player_id").annotate(Count("pk"))
        return {player_id: count for player_id, count in counts if player_id}

    return count


def details_text(data: Mapping[str, Any]) -> str:
    """An event's data for a reader: "amount: 5; reason: Flag". Ids say nothing to one."""
    told = ((name, _in_words(value)) for name, value in data.items() if name not in FOR_THE_SERVER)
    return "; ".join(f"{name.replace('_', ' ')}: {words}" for name, words in told if words)


def _in_words(value: Any) -> str:
    if isinstance(value, Mapping):
        return details_text({name: one for name, one in value.items() if not AN_ID.fullmatch(name)})
    if isinstance(value, list):
        return ", ".join(filter(None, map(_in_words, value)))
    if value is None or isinstance(value, bool):
        return _("yes") if value else ""
    return "" if AN_ID.fullmatch(text := str(value)) else text
