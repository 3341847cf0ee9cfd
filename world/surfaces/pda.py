"""What a system adds to the PDA. All of it is stored on the phone, and a change to it makes a new version."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from world.engine import systems
from world.engine.panels import Drift, Gauge, Panel, PlayerFields
from world.geo.fixes import Fix
from world.models import Game, Player
from world.surfaces.assets import broken_templates, missing_files, with_imports

SLOTS = ("panels", "controls", "tabs", "views", "more")


@dataclass(frozen=True, kw_only=True, eq=False)
class Pda:
    # Static modules that import `pda/toolkit.js`. What they import is found from there.
    scripts: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    # Other static files that it needs with no signal, such as pictures.
    files: tuple[str, ...] = ()
    # Names among the systems' `game_fields`. The files above are loaded and stored only once one of them is
    # true, which may be while the PDA is open. With none, always.
    when: tuple[str, ...] = ()

    # Templates. Under the map: full-width rows, then what lies under the thumb.
    panels: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    # A button with data-tab="NAME" opens the section with id="view-NAME".
    tabs: tuple[str, ...] = ()
    views: tuple[str, ...] = ()
    # Under More, above Sign out.
    more: tuple[str, ...] = ()

    # Fields of the snapshot's `player`, and those of them that change too often for an event each time.
    player_fields: PlayerFields | None = None
    drift: Drift | None = None
    # A level that follows from where the player stands.
    gauge: Gauge | None = None
    # Fields of one player's snapshot, with messages of their own.
    panel: type[Panel] | None = None
    # Told of a fix that the panel asked for, and of every polled one that moves the player's view.
    # It may be a stray one: `positions.track_of` says what to believe. It runs outside the lock.
    follow_fix: Callable[[Player, Fix], None] = systems.no_hook
    # After an event about one of these subjects, maps read the whole game again.
    sweeping_subjects: tuple[str, ...] = ()
    # The subjects whose things now change with no event, so that all of them are read at every step.
    # It is asked when maps read the whole game.
    moving_subjects: Callable[[Game], Iterable[str]] = lambda game: ()

    def static_files(self) -> list[str]:
        return [*with_imports(self.scripts), *self.styles, *self.files]

    def problems(self) -> Iterable[str]:
        yield from missing_files(self.static_files())
        for name, kind in (("player_fields", PlayerFields), ("drift", Drift), ("gauge", Gauge)):
            if not isinstance(getattr(self, name), kind | None):
                yield f"`{name}` must be a `{kind.__name__}`."
        if self.panel and not (isinstance(self.panel, type) and issubclass(self.panel, Panel)):
            yield "`panel` must be a subclass of `Panel`."
        if unknown := set(self.when) - _game_field_names():
            yield f"`when` names what is in no system's `game_fields`: {', '.join(sorted(unknown))}."
        yield from broken_templates(name for slot in SLOTS for name in getattr(self, slot))


def _game_field_names() -> set[str]:
    shapes = (system.game_fields.shape for system in systems.declared() if system.game_fields)
    return {name for shape in shapes for name in shape.__annotations__}


def pda_parts() -> tuple[Pda, ...]:
    return systems.parts("pda")


def gathered(field: str, parts: Iterable[Pda] | None = None) -> list[str]:
    """What these parts, or else all the systems, name under one field."""
    parts = pda_parts() if parts is None else parts
    return list(dict.fromkeys(name for pda in parts for name in getattr(pda, field)))


def parts_with(true_fields: Collection[str]) -> list[Pda]:
    """Those that a game needs, where these of its fields are true."""
    return [pda for pda in pda_parts() if not pda.when or set(pda.when) & set(true_fields)]


def true_fields(game: Game) -> frozenset[str]:
    """Of those that a part waits for."""
    awaited = set(gathered("when"))
    declared = (system.game_fields for system in systems.declared() if system.game_fields)
    read = (fields.read(game) for fields in declared if awaited & set(fields.shape.__annotations__))
    return frozenset(name for values in read for name, value in values.items() if value and name in awaited)
