"""What a system adds to the PDA. All of it is stored on the phone, and a change to it makes a new version."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from world.engine import systems
from world.models import Game
from world.surfaces.assets import broken_templates, missing_files, with_imports

SLOTS = ("panels", "controls", "tabs", "views", "more")


@dataclass(frozen=True, kw_only=True)
class Pda:
    # Static modules that call `pda/registry.js`. What they import is found from there.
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

    def static_files(self) -> list[str]:
        return [*with_imports(self.scripts), *self.styles, *self.files]

    def problems(self) -> Iterable[str]:
        yield from missing_files(self.static_files())
        if unknown := set(self.when) - _game_field_names():
            yield f"`when` names what is in no system's `game_fields`: {', '.join(sorted(unknown))}."
        yield from broken_templates(name for slot in SLOTS for name in getattr(self, slot))


def _game_field_names() -> set[str]:
    shapes = (system.game_fields.shape for system in systems.declared() if system.game_fields)
    return {name for shape in shapes for name in shape.__annotations__}


def gathered(field: str, parts: Iterable[Pda] | None = None) -> list[str]:
    """What these parts, or else all the systems, name under one field."""
    parts = systems.parts("pda") if parts is None else parts
    return list(dict.fromkeys(name for pda in parts for name in getattr(pda, field)))


def parts_with(true_fields: Collection[str]) -> list[Pda]:
    """Those that a game needs, where these of its fields are true."""
    return [pda for pda in systems.parts("pda") if not pda.when or set(pda.when) & set(true_fields)]


def true_fields(game: Game) -> frozenset[str]:
    """Of those that a part waits for."""
    awaited = set(gathered("when"))
    declared = (system.game_fields for system in systems.declared() if system.game_fields)
    read = (fields.read(game) for fields in declared if awaited & set(fields.shape.__annotations__))
    return frozenset(name for values in read for name, value in values.items() if value and name in awaited)
