from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django_stubs_ext import StrOrPromise

from world.engine.dates import Moved
from world.engine.lock import Lock
from world.engine.signals import Signal
from world.models import Game


@dataclass(frozen=True)
class CloneChoice:
    """A box on the clone form. If it is ticked, the `clone` hook finds its name in `Cloning.choices`."""

    name: str
    label: StrOrPromise
    help_text: StrOrPromise = ""


# With the names of the game's settings that changed.
settings_changed = Signal[[Lock, set[str]], None]()
# What players did is being undone. Rows of `Play` are gone already.
play_reset = Signal[[Lock], None]()
ask_clone_choices = Signal[[Game], Iterable[CloneChoice]]()

# These two go only to the system whose `model` the row is of.
# Make the row as new, and save it. With no receiver, its columns of play get their defaults and it is
# settled, unless the system has a `clone` hook: it then stays as it is.
row_reset = Signal[[Lock, Any], None]()
# A postponed event has moved the row's times. It is settled next.
row_postponed = Signal[[Lock, Any, Moved], None]()
