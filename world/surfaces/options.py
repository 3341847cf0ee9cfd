"""The parts of Zonekeeper that a game may leave out. What it does not use is hidden, but keeps working."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist
from django.db.models import Exists, Model, OuterRef
from django_stubs_ext import StrOrPromise

from world.engine import systems
from world.models import Game


@dataclass(frozen=True)
class Option:
    key: str
    label: StrOrPromise
    # One sentence, for **Add to this game** and the checklist.
    text: StrOrPromise

    _: KW_ONLY

    # Such as "tags.Tag": its admin pages, of which the first is where a GM begins. A row in any is use.
    models: tuple[str, ...] = ()
    # The names of its fields on any admin form. A setting of the game's among them that was changed is use.
    fields: tuple[str, ...] = ()
    # What switching it on changes in the game's settings.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The keys of the options that come with it.
    brings: tuple[str, ...] = ()

    @property
    def tables(self) -> list[type[Model]]:
        return [apps.get_model(label) for label in self.models]

    def problems(self) -> Iterable[str]:
        for label in self.models:
            try:
                apps.get_model(label)._meta.get_field("game")
            except (LookupError, ValueError, FieldDoesNotExist):
                yield f"The option {self.key} names {label}, which is no model that has a game."


def all_options() -> list[Option]:
    return [option for pages in systems.parts("pages") for option in pages.options]


def with_data(game: Game) -> set[str]:
    """The keys of those that have rows or changed settings, at one query."""
    options, own = all_options(), {one.name: one for one in Game._meta.concrete_fields}
    tables = [(option.key, table) for option in options for table in option.tables]
    rows = (Exists(table._default_manager.filter(game=OuterRef("pk"))) for _key, table in tables)
    found = Game.objects.filter(pk=game.pk).values_list("pk", *rows).first() or ()
    has_rows = {key for (key, _table), exists in zip(tables, found[1:], strict=False) if exists}
    return has_rows | {
        option.key
        for option in options
        if any(getattr(game, name) != own[name].get_default() for name in own.keys() & option.fields)
    }


def in_use(game: Game) -> set[str]:
    """The keys of those that show. It is worked out once for each reading of the game."""
    if "_options_in_use" not in vars(game):
        keys = with_data(game) | set(game.options)
        brought = {key for option in all_options() if option.key in keys for key in option.brings}
        vars(game)["_options_in_use"] = keys | brought
    return vars(game)["_options_in_use"]


def left_out(game: Game) -> list[Option]:
    return [option for option in all_options() if option.key not in in_use(game)]


def hidden_tables(game: Game) -> set[type[Model]]:
    return {table for option in left_out(game) for table in option.tables}


def hidden_fields(game: Game) -> set[str]:
    """A field that two options share shows with either."""
    shown = {name for option in all_options() if option.key in in_use(game) for name in option.fields}
    return {name for option in left_out(game) for name in option.fields} - shown
