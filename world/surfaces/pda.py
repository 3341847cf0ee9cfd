"""What a system adds to the PDA. All of it is stored on the phone, and a change to it makes a new version."""

from collections.abc import Iterable
from dataclasses import dataclass

from world.engine import systems
from world.surfaces.assets import broken_templates, missing_files, with_imports

SLOTS = ("panels", "controls", "tabs", "views", "more")


@dataclass(frozen=True, kw_only=True)
class Pda:
    # Static modules that call `pda/registry.js`. What they import is found from there.
    scripts: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    # Other static files that it needs with no signal, such as pictures.
    files: tuple[str, ...] = ()

    # Templates. Under the map: full-width rows, then what lies under the thumb.
    panels: tuple[str, ...] = ()
    controls: tuple[str, ...] = ()
    # A button with data-tab="NAME" opens the section with id="view-NAME".
    tabs: tuple[str, ...] = ()
    views: tuple[str, ...] = ()
    # Under More, above Sign out.
    more: tuple[str, ...] = ()

    def problems(self) -> Iterable[str]:
        yield from missing_files([*with_imports(self.scripts), *self.styles, *self.files])
        yield from broken_templates(name for slot in SLOTS for name in getattr(self, slot))


def gathered(field: str) -> list[str]:
    """What all the systems name under one field."""
    return list(dict.fromkeys(name for pda in systems.parts("pda") for name in getattr(pda, field)))
