"""What each of the crew may do. A route or a page names the right that it needs; else it is the owner's."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

View = TypeVar("View", bound=Callable[..., Any])

# Every role has it.
BELONG = "belong"
LOOK = "look"
RUN = "run"
OWN = "own"


@dataclass(frozen=True)
class Role:
    name: str
    label: StrOrPromise
    # `OWN` stands for every right, also those that systems add.
    rights: frozenset[str]
    # The name of the URL where its members land. It takes no arguments.
    home: str = "admin:index"

    def may(self, right: str) -> bool:
        return right == BELONG or OWN in self.rights or right in self.rights


OWNER = Role("owner", _("Owner"), frozenset({OWN}))
MARSHAL = Role("marshal", _("Marshal"), frozenset({LOOK, RUN}))
OBSERVER = Role("observer", _("Observer"), frozenset({LOOK}))


def needs(right: str, *, only: Collection[str] | None = None) -> Callable[[View], View]:
    """Goes directly above the function, under its route.

    With `only`, the right covers just those fields of the route's `body`. The others are the owner's.
    """

    def mark(view: View) -> View:
        vars(view).update(right=right, fields_of_right=only)
        return view

    return mark


def right_of(view: Callable[..., Any]) -> str:
    return getattr(view, "right", OWN)


def fields_of_right(view: Callable[..., Any]) -> Collection[str] | None:
    return getattr(view, "fields_of_right", None)


GAME_MASTERS_GROUP = "Game masters"
