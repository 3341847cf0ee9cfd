"""Which of the crew a card or a browser session is. A session ends with its card."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject

from world.access import tokens
from world.access.roles import OWN
from world.engine import systems
from world.models import CrewMember
from world.sessions.known_roles import role_named
from world.sessions.player_sessions import JOIN_CODE_GUESSES

SESSION_KEY = "crew"
LOGIN = "/admin/login/"


class CrewUser(AnonymousUser):
    """Stands for a member where Django expects an account. The admin site keeps them to their rights."""

    is_active: Any = True
    is_staff: Any = True
    username: Any

    def __init__(self, member: CrewMember) -> None:
        self.member, self.role, self.username = member, role_named(member.role), member.name

    def __str__(self) -> str:
        return self.username

    def has_perm(self, perm: str, obj: Any = None) -> bool:
        # A card is for one game, so it could not open a new one.
        return perm != "world.add_game" and self.has_module_perms(perm.partition(".")[0])

    def has_module_perms(self, module: str) -> bool:
        return self.role.may(OWN) and module in ("world", *systems.app_labels())


def member_by_fingerprint(fingerprint: str) -> CrewMember | None:
    return CrewMember.objects.select_related("game").filter(token_fingerprint=fingerprint).first()


def member_by_token(token: str) -> CrewMember | None:
    return member_by_fingerprint(tokens.fingerprint(token))


def member_by_code(code: str, address: str) -> CrewMember | None:
    """Raises `TooManyGuesses`."""
    JOIN_CODE_GUESSES.check(address)
    member = CrewMember.objects.filter(code_fingerprint=tokens.code_fingerprint(code)).first()
    if member is None:
        JOIN_CODE_GUESSES.count_miss(address)
    return member


def sign_in(request: HttpRequest, member: CrewMember) -> None:
    """An account is signed out, or whoever is handed the phone would have its rights."""
    if request.user.is_authenticated:
        auth.logout(request)
    request.session.cycle_key()
    request.session[SESSION_KEY] = member.token_fingerprint


def account_or_member(account: Any, session: SessionBase) -> Any:
    fingerprint = None if account.is_authenticated else session.get(SESSION_KEY)
    member = member_by_fingerprint(fingerprint) if fingerprint else None
    return CrewUser(member) if member else account


def admit_crew(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: Any) -> HttpResponse:
        # The login page would send a member away as signed in, though they may have an account too.
        if request.path_info != LOGIN:
            request.user = SimpleLazyObject(partial(account_or_member, request.user, request.session))
        return get_response(request)

    return middleware
