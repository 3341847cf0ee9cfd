"""The three usual roles, and those that systems add."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from world.access.roles import MARSHAL, OBSERVER, OWNER, Role
from world.engine import systems

USUAL = (OWNER, MARSHAL, OBSERVER)


def all_roles() -> list[Role]:
    return [*USUAL, *(role for system in systems.declared() for role in system.roles)]


def role_choices() -> list[tuple[str, StrOrPromise]]:
    return [(role.name, role.label) for role in all_roles()]


def role_named(name: str) -> Role:
    """One whose system is no longer installed may do nothing."""
    return next((role for role in all_roles() if role.name == name), Role(name, name, frozenset()))


def require_known(name: str) -> None:
    names = [role.name for role in all_roles()]
    if name not in names:
        raise ValidationError({"role": _("There is no such role. Choose one of: %s.") % ", ".join(names)})


@admin.display(description=_("role"), ordering="role")
def role_label(holder: Any) -> str:
    return str(role_named(holder.role).label)
