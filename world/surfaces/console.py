"""What a system puts on the GM's map, at its true place. None of this may reach a player."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Model, QuerySet
from django_stubs_ext import StrOrPromise

from world.engine import systems
from world.models import Event, Game
from world.surfaces.assets import missing_files, with_imports
from world.surfaces.pages import Link

# It has `id`, `name`, `state` and `place`. The map also knows `timerAt`, `startsAt`, `radius` and `origin`,
# gives the dot a `color`, writes a `caption` under it, and draws an `outline` (GeoJSON).
Row = dict[str, Any]


def milliseconds(moment: datetime | None) -> int | None:
    return round(moment.timestamp() * 1000) if moment else None


def row(one: Any, **fields: Any) -> Row:
    place = [one.latitude, one.longitude] if getattr(one, "latitude", None) is not None else None
    return {"id": str(one.pk), "name": str(one), "state": getattr(one, "state", ""), "place": place, **fields}


@dataclass(frozen=True)
class Layer:
    # The subject of the events about its rows.
    kind: str
    # It has a `game`. Its plural names the layer, and the choices of its `state` name the states.
    model: type[Model]
    # Describes some of one game's rows.
    rows: Callable[[QuerySet[Any]], Iterable[Row]] = lambda chosen: map(row, chosen)

    _: KW_ONLY

    # The ids that these events may have changed, where they are not the events' own subjects.
    changed: Callable[[Game, Sequence[Event]], Iterable[Any]] | None = None
    # What the search box calls one, if not by the model's name.
    noun: StrOrPromise = ""

    def of(self, game: Game) -> QuerySet[Any]:
        return self.model._default_manager.filter(game=game)

    def read(self, game: Game, ids: Collection[Any] | None) -> Iterable[Row]:
        return self.rows(self.of(game) if ids is None else self.of(game).filter(pk__in=ids))

    def changed_ids(self, game: Game, events: Sequence[Event]) -> set[Any]:
        if self.changed:
            return set(self.changed(game, events))
        return {event.subject_id for event in events if event.subject == self.kind and event.subject_id}


@dataclass(frozen=True, kw_only=True)
class Console:
    layers: tuple[Layer, ...] = ()
    # Static modules that import `console/toolkit.js`. With none, a layer has a plain dot and card.
    scripts: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    # Whether every crew page gets its layers' rows, scripts and styles. For the few things that cannot wait.
    on_every_page: bool = False
    # At the head of the toolbar.
    shortcuts: tuple[Link, ...] = ()
    # Added to `state.game`, whenever the whole game is read.
    game_fields: Callable[[Game], Mapping[str, Any]] = lambda game: {}
    # Written into the page, each for `pageData(name)`.
    page_data: Callable[[Game], Mapping[str, Any]] = lambda game: {}
    # Kinds of event that come in floods, and so stay out of the feed. The history has them.
    unlisted_events: tuple[str, ...] = ()
    # By kind of event: what its line in the feed says in place of the event's label.
    event_details: Mapping[str, Callable[[Event], str]] = field(default_factory=dict)

    def problems(self) -> Iterable[str]:
        yield from missing_files([*with_imports(self.scripts), *self.styles])
        for link in self.shortcuts:
            yield from link.problems()
        taken = [
            "player",
            "crew",
            *(
                layer.kind
                for other in systems.parts("console")
                if other is not self
                for layer in other.layers
            ),
        ]
        for layer in self.layers:
            if layer.kind in taken:
                yield f"The console already has a layer of the kind {layer.kind}."
            taken.append(layer.kind)
            if not hasattr(layer.model, "game"):
                yield f"The layer {layer.kind} needs a model that has a game."


def layers() -> list[Layer]:
    return [layer for console in systems.parts("console") for layer in console.layers]


def on_every_page() -> list[Console]:
    return [console for console in systems.parts("console") if console.on_every_page]
