"""Django's system checks of what the systems declare."""

from collections.abc import Iterator, Mapping
from inspect import signature
from typing import Any, get_args

from django.apps import apps
from django.conf import settings
from django.core.checks import CheckMessage, Error, Warning
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q

from world.access.roles import Role
from world.checks.roles import wrong_roles
from world.engine.objectives import ObjectiveKind
from world.engine.panels import Fields
from world.engine.systems import (
    PARTS,
    Receiver,
    ScoreColumn,
    System,
    declared,
    no_hook,
    paths_of,
)
from world.geo.fences import Terrain, Watch
from world.models import Attempt, Event, LedgerLine, Timed
from world.models.purposes import Secret, SetUp, purpose_of, way_to_game
from world.quests.queries.objectives import CORE_KINDS

HOOKS = ("settle", "things", "clone", "standing")
# Each field of labels, with the column that stores their keys.
LABELS: dict[str, Any] = {
    "event_labels": Event._meta.get_field("kind"),
    "refusal_labels": Attempt._meta.get_field("refusal"),
    "attempt_labels": Attempt._meta.get_field("action"),
    "money_labels": LedgerLine._meta.get_field("source"),
}


def check_systems(**options: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = []
    for system in declared():
        problems = list(_wrong_shapes(system)) or [
            *_wrong_timers(system),
            *_wrong_receivers(system),
            *_wrong_parts(system),
            *_wrong_objectives(system),
            *wrong_roles(system),
        ]
        found += [Error(text, obj=f"{system.app.name}.system", id="systems.E001") for text in problems]
    with_a_system = {system.app.name for system in declared()}
    found += [
        Error(
            "It is listed as a system, but its module `system` has no `System`.", obj=name, id="systems.E002"
        )
        for name in settings.SYSTEM_APPS
        if name not in with_a_system and apps.is_installed(name)
    ]
    return [*found, *_wrong_purposes({"world", *with_a_system})]


def well_formed() -> list[System]:
    return [system for system in declared() if not any(_wrong_shapes(system))]


def _wrong_shapes(system: System) -> Iterator[str]:
    rules = {
        "subject": (isinstance(system.subject, str) and "." not in system.subject, "one word"),
        "model": (_is_subclass_or_none(system.model, Timed), "a subclass of `Timed`"),
        "game_fields": (isinstance(system.game_fields, Fields | None), "a `Fields`"),
        "receivers": (_holds(system.receivers, Receiver), "a tuple of `signal.calls(function)`"),
        "watches": (_holds(system.watches, Watch | Terrain), "a tuple of `Watch`es"),
        "waiting": (isinstance(system.waiting, Q | None), "a `Q`"),
        "scores": (_holds(system.scores, ScoreColumn), "a tuple of `ScoreColumn`s"),
        "roles": (_holds(system.roles, Role), "a tuple of `Role`s"),
        "objective_kinds": (_holds(system.objective_kinds, ObjectiveKind), "a tuple of `ObjectiveKind`s"),
        "invariants": (
            _holds(system.invariants) and all(map(callable, system.invariants)),
            "a tuple of functions",
        ),
        "ticks": (_are_periods(system.ticks), "a mapping of tasks' paths to seconds above 0"),
        **{name: (callable(getattr(system, name)), "a function") for name in HOOKS},
        **{
            name: (_holds(getattr(system, name), str), "a tuple of strings")
            for name in ("swept_by", "gm_routers", "player_routers")
        },
        **{
            name: (isinstance(getattr(system, name), str), "a dotted path")
            for name in ("pages", "console", "pda", "files", "rehearsal")
        },
        **{
            name: (
                _has_short_keys(getattr(system, name), column.max_length),
                f"a mapping whose keys have at most {column.max_length} characters",
            )
            for name, column in LABELS.items()
        },
    }
    return (f"`{name}` must be {wanted}." for name, (holds, wanted) in rules.items() if not holds)


def _wrong_timers(system: System) -> Iterator[str]:
    if bool(system.model) == (system.settle is no_hook):
        yield "`model` and `settle` go together."
    if not system.subject and (system.model or system.things is not System.things):
        yield "Timers and markers need a `subject`."
    for other in declared():
        if other is not system and system.subject and other.subject == system.subject:
            yield f"{other.app.name} has the subject {system.subject!r} too."


def _wrong_receivers(system: System) -> Iterator[str]:
    for signal, function in system.receivers:
        given = get_args(signal.__orig_class__)[0]
        try:
            signature(function).bind(*given)
        except TypeError:
            names = ", ".join(kind.__name__ for kind in given)
            yield f"`receivers`: {getattr(function, '__name__', function)!r} must be a function of ({names})."


def _wrong_objectives(system: System) -> Iterator[str]:
    others = (kind for one in well_formed() for kind in one.objective_kinds)
    names = [kind.name for kind in (*CORE_KINDS, *others)]
    for kind in system.objective_kinds:
        keys = {column.name for column in kind.table._meta.fields if column.is_relation}
        if names.count(kind.name) > 1:
            yield f"`objective_kinds`: there is another kind named {kind.name!r}."
        if len(kind.targets) > 2 or not keys.issuperset(kind.targets):
            yield f"`objective_kinds`: the targets of {kind.name!r} must be at most two keys of its table."


def _wrong_parts(system: System) -> Iterator[str]:
    wanted = [(name, path, kind) for name, kind in PARTS.items() for path in paths_of(system, name)]
    wanted += [
        (name, path, "celery.Task") for name in ("swept_by", "ticks") for path in getattr(system, name)
    ]
    for name, path, kind in wanted:
        try:
            part = system.load(path, kind)
        except ImproperlyConfigured as error:
            yield f"`{name}`: {error}"
            continue
        if kind == "celery.Task" and part.name != system.full_name(path):
            yield f"`{name}`: the task at {path!r} goes by another name, so beat would call for it in vain."
        yield from (f"`{name}`: {problem}" for problem in getattr(part, "problems", tuple)())


def _wrong_purposes(app_names: set[str]) -> Iterator[CheckMessage]:
    for model in apps.get_models():
        purpose = purpose_of(model)
        if purpose is None and model._meta.app_config.name in app_names:
            # Only a warning, since the first release had no purposes.
            hint = "Give it `purpose = SetUp()`, `Play()` or `Secret()`."
            yield Warning("It has no purpose, so clones leave it out.", hint, model, "systems.W001")
        elif (isinstance(purpose, SetUp) or purpose == Secret(whereabouts=True)) and not way_to_game(model):
            yield Error(
                "Its purpose needs a required key that leads to a game.", obj=model, id="systems.E003"
            )


def _holds(value: Any, kind: Any = object) -> bool:
    return isinstance(value, tuple | list) and all(isinstance(member, kind) for member in value)


def _is_subclass_or_none(value: Any, kind: type) -> bool:
    return value is None or (isinstance(value, type) and issubclass(value, kind))


def _are_periods(ticks: Any) -> bool:
    return isinstance(ticks, Mapping) and all(
        isinstance(path, str) and isinstance(seconds, int | float) and seconds > 0
        for path, seconds in ticks.items()
    )


def _has_short_keys(labels: Any, longest: int) -> bool:
    return isinstance(labels, Mapping) and all(isinstance(key, str) and len(key) <= longest for key in labels)
