"""What may be wrong with the roles that a system adds, for Django's system checks."""

import re
from collections.abc import Iterator

from django.urls import NoReverseMatch, resolve, reverse

from world.access.roles import LOOK, OWNER, Role, right_of
from world.engine.systems import System, declared
from world.models.games import ROLE_LENGTH
from world.sessions.game_links import ADMIN
from world.sessions.known_roles import USUAL


def wrong_roles(system: System) -> Iterator[str]:
    well_formed = (one.roles for one in declared() if isinstance(one.roles, tuple | list))
    names = [getattr(role, "name", None) for roles in (USUAL, *well_formed) for role in roles]
    for role in system.roles:
        if not re.fullmatch(rf"[a-z][a-z0-9_-]{{0,{ROLE_LENGTH - 1}}}", str(role.name)):
            yield f"`roles`: {role.name!r} must be one lower-case word of at most {ROLE_LENGTH} characters."
        if names.count(role.name) > 1:
            yield f"`roles`: there is another role called {role.name!r}."
        if not isinstance(role.rights, frozenset | set):
            yield f"`roles`: the rights of {role.name!r} must be a frozenset."
        elif not _may_go_home(role):
            yield f"`roles`: the home of {role.name!r} must name a URL without arguments that it may open."


def _may_go_home(role: Role) -> bool:
    try:
        path = reverse(role.home)
    except NoReverseMatch:
        return False
    right = LOOK if role.home == OWNER.home else right_of(resolve(path).func)
    return role.may(right) or not path.startswith(ADMIN)
