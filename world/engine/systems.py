"""What a system brings. An installed app declares it as one or more `System`s in its module `system`.

Every part is optional. Hooks that are given a `Lock` run inside the transaction that caused them.
"""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.apps import AppConfig, apps
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Manager, Model, Q
from django.utils.module_loading import import_string, module_has_submodule
from django_stubs_ext import StrOrPromise

from world.access.roles import Role
from world.engine.lock import Lock
from world.engine.panels import Drift, Fields, Gauge, Panel, PlayerFields
from world.engine.plans import Plan
from world.engine.things import Thing
from world.geo.fences import Terrain, Watch
from world.geo.fixes import Fix
from world.geo.geometry import Place
from world.models import Dispute, Game, Phase, Player, Timed

if TYPE_CHECKING:
    from world.engine.cloning import Cloning
    from world.engine.dates import Moved
    from world.engine.flaws import Flaw
    from world.engine.objectives import ObjectiveKind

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


@dataclass(frozen=True)
class CloneChoice:
    """A box on the clone form. If it is ticked, the `clone` hook finds its name in `Cloning.choices`."""

    name: str
    label: StrOrPromise
    help_text: StrOrPromise = ""
    # Whether it is offered for a clone of this game.
    applies: Callable[[Game], bool] = lambda game: True


@dataclass(frozen=True, kw_only=True, eq=False)
class System:
    # The first word of the events about its rows.
    subject: str = ""
    # Its rows that have timers.
    model: type[Timed] | None = None
    # Brings one row up to the lock's time, and saves it with its next deadlines.
    settle: Callable[[Lock, Any], None] = no_hook
    # The same without saving, so that a sweep can save its whole batch at once. May return a row to insert.
    advance: Callable[[Lock, Any], Model | None] | None = None
    # What settling reads along with each row.
    related: tuple[Any, ...] = ()
    # What a game's rows put on the field: all of them, or those with the given ids.
    things: Callable[[int, Collection[str] | None], Iterable[Thing]] = lambda game_id, ids: ()
    # Told the names of the game's settings that changed.
    game_changed: Callable[[Lock, set[str]], None] = no_hook
    # Told that the boundary or a no-go area changed.
    ground_changed: Callable[[Lock], None] = no_hook
    paused: Callable[[Lock], None] = no_hook
    # Copies the rows of `model` into a new game, where a plain copy that is then settled will not do.
    clone: Callable[["Cloning"], None] = no_hook
    # Each row with each place that it sends players to.
    standing: Callable[[int], Iterable[tuple[Model, Place]]] = lambda game_id: ()

    # Celery tasks of its own that sweep `model` each second. With none, the core makes one.
    swept_by: tuple[Path, ...] = ()
    # Other Celery tasks, with the seconds between their runs.
    ticks: Mapping[Path, float] = field(default_factory=dict)

    # Each a `ninja.Router`, under /api/admin/ and under /api/.
    gm_routers: tuple[Path, ...] = ()
    player_routers: tuple[Path, ...] = ()
    # A `world.surfaces.pages.Pages`: its admin pages and menu entries, and pages for anyone with a link.
    pages: Path = ""
    # A `world.surfaces.console.Console`: its rows on the GM's map, and the script that acts on them.
    console: Path = ""
    # A `world.surfaces.pda.Pda`: its scripts, styles and markup.
    pda: Path = ""
    # A `world.files.roles.Files`: what it imports and exports.
    files: Path = ""
    # A `world.rehearsal.part.Part`: how it plays in a rehearsal.
    rehearsal: Path = ""

    # Told that a player was revoked, given a new link, or is about to be deleted: free what they hold.
    access_ended: Callable[[Lock, Player], None] = no_hook

    # Told that a player has changed sides, or lost their team: free what is no longer for them.
    team_changed: Callable[[Lock, Player], None] = no_hook
    # Told that a phase has started or ended. Maps then read the whole game again.
    phase_changed: Callable[[Lock, Phase], None] = no_hook
    # Its plans, for the console's timeline.
    timeline: Callable[[Game], Iterable[Plan]] = lambda game: ()
    # What quests can ask for besides collecting and killing. Each a `world.engine.objectives.ObjectiveKind`.
    objective_kinds: tuple["ObjectiveKind", ...] = ()
    # Roles that the crew can have besides the usual three.
    roles: tuple[Role, ...] = ()

    # Makes one row of `model` as new when play is reset, and saves it. With none, the row's columns of play
    # get their defaults and it is settled, unless the system has a `clone` hook: it then stays as it is.
    restart: Callable[[Lock, Any], None] = no_hook

    # What else bars a player from acting. Each check raises the refusal that it is listed under.
    bars: Mapping[str, Callable[[Lock, Player], None]] = field(default_factory=dict)
    # Told that a player is out of play for a while, as by death: free what they hold.
    put_out: Callable[[Lock, Player], None] = no_hook
    # Told that something deadly has swept the whole field, and when.
    field_struck: Callable[[Lock, datetime], None] = no_hook
    # What a GM who plans such a strike should know first.
    strike_warnings: Callable[[Game], Iterable[str]] = lambda game: ()
    # What it adds to the snapshot's `player`.
    player_fields: PlayerFields | None = None
    # What the ledger calls the sources of money that it books.
    money_labels: Labels = field(default_factory=dict)
    # Whether it brings money into this game, so that PDAs show a balance. Asked after a sweeping event.
    uses_money: Callable[[Game], bool] = lambda game: False

    clone_choices: tuple[CloneChoice, ...] = ()
    # Told that a postponed event has moved the times of a row of `model`, which is settled next.
    postponed: Callable[[Lock, Any, "Moved"], None] = no_hook

    # What it adds to the snapshot's `game`.
    game_fields: Fields | None = None
    # A `TypedDict` of what its markers have besides the usual, for the API's description.
    marker_fields: type | None = None
    # What it adds to one player's snapshot.
    panel: type[Panel] | None = None
    # Told of a fix that a panel asked for, and of every polled one that moves the player's view.
    # It may be a stray one: `world.tracking.positions.track_of` says what to believe. It runs outside the lock.
    follow_fix: Callable[[Player, Fix], None] = no_hook
    # Places of which it is told when a player enters or leaves.
    watches: tuple[Watch, ...] = ()
    # Ground of which it is told every believed step.
    terrain: Terrain | None = None
    gauge: Gauge | None = None
    drift: Drift | None = None
    # After an event about one of these, maps read the whole game again.
    sweeping_subjects: tuple[str, ...] = ()

    # What GMs' pages call its kinds of event, its refusals and its players' attempts.
    event_labels: Labels = field(default_factory=dict)
    refusal_labels: Labels = field(default_factory=dict)
    attempt_labels: Labels = field(default_factory=dict)
    scores: tuple[ScoreColumn, ...] = ()

    # What its set-up allows that a GM should hear of, on the rows' pages and in a rehearsal. It only reads.
    flaws: Callable[[Game], Iterable["Flaw"]] = lambda game: ()
    # By the first word of a dispute's prize: gives the claimant what the deed earns, apart from its item.
    prizes: Mapping[str, Callable[[Lock, Dispute], None]] = field(default_factory=dict)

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
def installed() -> tuple[System, ...]:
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
