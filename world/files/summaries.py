"""What an import did, or would do."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

NAMES_SHOWN = 12
NAME_LENGTH = 60


class Outcome(models.TextChoices):
    SKIPPED = "skipped", _("Skipped because of errors")
    ADDED = "added", _("Added")
    NEW_TYPE = "new_type", _("New types")
    CHANGED = "changed", _("Changed")
    REMOVED = "removed", _("Removed")
    TAKEN_OVER = "taken_over", _("Taken over from another file")
    RELEASED = "released", _("No longer in the file, but still in use")
    KEPT = "kept", _("Kept as made or detached in the admin")
    PRESENT = "present", _("Already in the game")
    DIFFERENT = "different", _("Already in the game with other settings, which are kept")
    LEFT_OUT = "left_out", _("Left out")
    STRANDED = "stranded", _("Spawns now on forbidden ground")
    NOTE = "note", _("Notes")


CHANGES = {Outcome.ADDED, Outcome.CHANGED, Outcome.REMOVED, Outcome.TAKEN_OVER, Outcome.RELEASED}


class Entry(NamedTuple):
    what: str
    file: str


class Reading(NamedTuple):
    """How a file's text was read, for the GM to check: a few words can fit several encodings."""

    file: str
    encoding: str
    names: list[str]

    @classmethod
    def of(cls, file: str, encoding: str, names: Iterable[str]) -> "Reading":
        """Keeps a few names, and first those that another encoding would change."""
        telling = sorted(dict.fromkeys(filter(None, names)), key=str.isascii)[:NAMES_SHOWN]
        return cls(file, encoding, [name[:NAME_LENGTH] for name in telling])

    def __str__(self) -> str:
        read = _("%(file)s was read as %(encoding)s") % {"file": self.file, "encoding": self.encoding}
        return f"{read}: {', '.join(self.names)}" if self.names else f"{read}."


class Section(NamedTuple):
    outcome: Outcome
    total: int
    entries: list[Entry]
    # Of the total, those that share an entry with another.
    grouped: int = 0

    @property
    def left_out(self) -> int:
        return self.total - self.grouped - len(self.entries)


@dataclass
class Summary:
    entries: dict[Outcome, list[Entry]] = field(default_factory=dict)
    readings: list[Reading] = field(default_factory=list)
    grouped: Counter[Outcome] = field(default_factory=Counter)

    def note(self, outcome: Outcome, what: str, file: str, size: int = 1) -> None:
        """`size` is how many things the entry stands for."""
        self.grouped[outcome] += size - 1
        self.entries.setdefault(outcome, []).append(Entry(what, file))

    def include(self, other: "Summary") -> None:
        self.readings += other.readings
        self.grouped += other.grouped
        for outcome, entries in other.entries.items():
            self.entries.setdefault(outcome, []).extend(entries)

    @property
    def changes_anything(self) -> bool:
        return bool(self.entries.keys() & CHANGES)

    def sections(self, limit: int | None = None) -> list[Section]:
        """In a fixed order, with at most `limit` entries each."""
        return [
            Section(
                outcome,
                len(self.entries[outcome]) + self.grouped[outcome],
                self.entries[outcome][:limit],
                self.grouped[outcome],
            )
            for outcome in Outcome
            if outcome in self.entries
        ]
