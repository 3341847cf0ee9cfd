"""What a system brings. An installed app declares it as one or more `System`s in its module `system`.

Every part is optional.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import UUID

from django.apps import AppConfig, apps
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Manager, Model, Q
from django.utils.module_loading import import_string, module_has_submodule
from django_stubs_ext import StrOrPromise

from world.access.roles import Role
from world.engine.lock import Lock
from world.engine.objectives import ObjectiveKind
from world.engine.panels import Fields
from world.engine.things import Thing
from world.geo.fences import Terrain, Watch
from world.geo.geometry import Place
from world.models import Game, Timed

if TYPE_CHECKING:
    from world.engine.cloning import Cloning

# Names what only some processes need, and is imported when they do. One leading dot stands for the app.
Path = str
Labels = Mapping[str, StrOrPromise]

# The fields that hold paths, each with the class of what they name.
PARTS = {
    "gm_routers": "ninja.Router",
    "player_routers": "ninja.Router",
    "pages": "world.surfaces.pages.Pages",
    "console": "world.surfaces.console.Console",
    "pda": "world.surfaces.pda.Pda",
    "files": "world.files.roles.Files",
    "rehearsal": "world.rehearsal.part.Part",
}

logger = logging.getLogger(__name__)


def no_hook(*given: Any) -> None:
    """Stands for a hook that a system does not have."""


@dataclass(frozen=True)
class ScoreColumn:
    heading: StrOrPromise
    # By player. Whoever is left out has 0.
    count: Callable[[Game], Mapping[UUID, int]]
    # Whether this game's scoreboard has the column.
    applies: Callable[[Game], bool] = lambda game: True


class Receiver(NamedTuple):
    """Made by `Signal.calls`."""

    signal: Any
    function: Callable[..., Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class System:
    # The first word of the events about its rows.
    subject: str = ""
    # The signals that it hears, each as `signal.calls(function)`.
    receivers: tuple[Receiver, ...] = ()

    # Its rows that have timers.
    model: type[Timed] | None = None
    # Brings one row up to the lock's time, and saves it with its next deadlines.
    settle: Callable[[Lock, Any], None] = no_hook
    # The same without saving, so that a sweep can save its whole batch at once. May return a row to insert.
    advance: Callable[[Lock, Any], Model | None] | None = None
    # What settling reads along with each row.
    related: tuple[Any, ...] = ()
    # Copies the rows of `model` into a new game, where a plain copy that is then settled will not do.
    clone: Callable[["Cloning"], None] = no_hook
    # Celery tasks of its own that sweep `model` each second. With none, the core makes one.
    swept_by: tuple[Path, ...] = ()
    # Other Celery tasks, with the seconds between their runs.
    ticks: Mapping[Path, float] = field(default_factory=dict)

    # What a game's rows put on the field: all of them, or those with the given ids.
    things: Callable[[int, Collection[str] | None], Iterable[Thing]] = lambda game_id, ids: ()
    # A `TypedDict` of what its markers have besides the usual, for the API's description.
    marker_fields: type | None = None
    # Each row with each place that it sends players to.
    standing: Callable[[int], Iterable[tuple[Model, Place]]] = lambda game_id: ()
    # What it adds to the snapshot's `game`.
    game_fields: Fields | None = None
    # Places of which it is told when a player enters or leaves, and ground on which every step counts.
    watches: tuple[Watch | Terrain, ...] = ()
    # What quests can ask for besides collecting and killing.
    objective_kinds: tuple[ObjectiveKind, ...] = ()
    # Roles that the crew can have besides the usual three.
    roles: tuple[Role, ...] = ()

    # Each a `ninja.Router`, under /api/admin/ and under /api/.
    gm_routers: tuple[Path, ...] = ()
    player_routers: tuple[Path, ...] = ()
    # A `world.surfaces.pages.Pages`: its admin pages and menu entries, and pages for anyone with a link.
    pages: Path = ""
    # A `world.surfaces.console.Console`: its rows on the GM's map, and the script that acts on them.
    console: Path = ""
    # A `world.surfaces.pda.Pda`: its scripts, styles and markup, and what it adds to a player's snapshot.
    pda: Path = ""
    # A `world.files.roles.Files`: what it imports and exports.
    files: Path = ""
    # A `world.rehearsal.part.Part`: how it plays in a rehearsal.
    rehearsal: Path = ""

    # What GMs' pages call its kinds of event, its refusals, its players' attempts and its sources of money.
    event_labels: Labels = field(default_factory=dict)
    refusal_labels: Labels = field(default_factory=dict)
    attempt_labels: Labels = field(default_factory=dict)
    money_labels: Labels = field(default_factory=dict)
    scores: tuple[ScoreColumn, ...] = ()
    # Each says, in plain sentences, what is wrong with a game. It only reads.
    invariants: tuple[Callable[[Game], Iterable[str]], ...] = ()
    # The rows of `model` that must have a deadline.
    waiting: Q | None = None

    @property
    def rows(self) -> Manager[Any]:
        assert self.model, "Only a system with a model has rows."
        return self.model._default_manager

    @property
    def app(self) -> AppConfig:
        return _apps_by_system()[self]

    def full_name(self, path: Path) -> str:
        return resolve_name(path, self.app.name)

    def load(self, path: Path, expected: str) -> Any:
        """Raises `ImproperlyConfigured` unless the path names an instance of the expected class."""
        try:
            part = import_string(self.full_name(path))
        except (ImportError, TypeError) as error:
            raise ImproperlyConfigured(f"{path!r} cannot be imported: {error}") from error
        if not isinstance(part, import_string(expected)):
            raise ImproperlyConfigured(f"{path!r} is not a {expected}.")
        return part


@cache
def declared() -> tuple[System, ...]:
    """Every system, in the order of the installed apps."""
    return tuple(_apps_by_system())


@cache
def with_timers() -> tuple[System, ...]:
    """The systems that have timers."""
    return tuple(system for system in declared() if system.model)


@cache
def parts(name: str) -> tuple[Any, ...]:
    """What the systems name under this field, imported."""
    found = []
    for system in declared():
        for path in paths_of(system, name):
            try:
                found.append(system.load(path, PARTS[name]))
            except ImproperlyConfigured as error:
                # Raising here would keep Django's checks, which read the routes, from listing every fault.
                logger.error("The %s of %s is left out: %s", name, system.app.name, error)
    return tuple(found)


def paths_of(system: System, name: str) -> tuple[Path, ...]:
    given = getattr(system, name)
    return tuple(given) if isinstance(given, tuple | list) else (given,) if given else ()


@cache
def labels(name: str) -> Labels:
    """All that the systems give under this field, such as "event_labels"."""
    return {key: label for system in declared() for key, label in getattr(system, name).items()}


def event_label(kind: str) -> str:
    """A kind that has no label is spelled out."""
    spelled_out = kind.replace(".", " ").replace("_", " ").capitalize().replace("Npc", "NPC")
    return str(labels("event_labels").get(kind, spelled_out))


def app_labels() -> list[str]:
    return list(dict.fromkeys(system.app.label for system in declared()))


@cache
def _apps_by_system() -> dict[System, AppConfig]:
    return {system: app for app in apps.get_app_configs() for system in _declared_by(app)}


def _declared_by(app: AppConfig) -> list[System]:
    if not module_has_submodule(app.module, "system"):
        return []
    try:
        module = import_module(f"{app.name}.system")
    except TypeError as error:
        raise ImproperlyConfigured(f"{app.name}.system is a wrong declaration: {error}") from error
    return [value for value in vars(module).values() if isinstance(value, System)]
