"""What each of the crew may do. A route or a page names the right that it needs; else it is the owner's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

View = TypeVar("View", bound=Callable[..., Any])

LOOK = "look"
RUN = "run"
OWN = "own"


@dataclass(frozen=True)
class Role:
    name: str
    label: StrOrPromise
    # `OWN` stands for every right, also those that systems add.
    rights: frozenset[str]

    def may(self, right: str) -> bool:
        return OWN in self.rights or right in self.rights


OWNER = Role("owner", _("Owner"), frozenset({OWN}))
MARSHAL = Role("marshal", _("Marshal"), frozenset({LOOK, RUN}))
OBSERVER = Role("observer", _("Observer"), frozenset({LOOK}))


def needs(right: str) -> Callable[[View], View]:
    """Goes directly above the function, under its route."""

    def mark(view: View) -> View:
        vars(view)["right"] = right
        return view

    return mark


def right_of(view: Callable[..., Any]) -> str:
    return getattr(view, "right", OWN)
