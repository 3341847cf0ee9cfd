"""The crew's way in: a card's link, or its code."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from world.access.links import client_address
from world.models import CrewMember
from world.sessions import crew_sessions
from world.sessions.crew_sessions import CrewUser
from world.sessions.guessing import TooManyGuesses
from world.sessions.known_roles import role_named


@require_safe
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    member = crew_sessions.member_by_token(token)
    if member is None:
        return _page(request, 404, problem=_dead_card())
    # A GM who only tries the link should not lose their own session unasked.
    return _page(request, member=member) if request.user.is_authenticated else _let_in(request, member)


@require_http_methods(["GET", "POST"])
@never_cache
def join_by_code(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        was_shut_out = crew_sessions.SESSION_KEY in request.session and not isinstance(request.user, CrewUser)
        return _page(request, problem=was_shut_out and _dead_card())
    try:
        member = crew_sessions.member_by_code(request.POST.get("code", ""), client_address(request))
    except TooManyGuesses as error:
        response = _page(request, 429, problem=error)
        response["Retry-After"] = str(error.retry_after)
        return response
    if member is None:
        return _page(request, 404, problem=_("That code is not on any card. Check it and try again."))
    return _let_in(request, member)


def _dead_card() -> str:
    return _("This card does not work any more. Ask an owner of the game for a new one.")


def _page(request: HttpRequest, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, "crew/join.html", context, status=status)


def _let_in(request: HttpRequest, member: CrewMember) -> HttpResponse:
    crew_sessions.sign_in(request, member)
    return redirect(role_named(member.role).home)
