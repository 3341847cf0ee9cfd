"""What a player sees who opens an invitation."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from world.access import tokens
from world.access.links import client_address
from world.invitations import actions
from world.invitations.models import Invitation, JoinRequest
from world.models import Player
from world.sessions import player_sessions
from world.sessions.guessing import TooManyGuesses

COOKIE, COOKIE_SECONDS = "invited", 60 * 24 * 3600


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    invitation = Invitation.objects.filter(token_fingerprint=tokens.fingerprint(token)).first()
    if invitation is None:
        return render(request, "pda/signed_out.html", {"bad_link": True}, status=404)
    browser = request.COOKIES.get(COOKIE, "")
    asked = actions.request_of(invitation, browser)
    if request.method == "HEAD":
        # The waiting page asks this until there is an answer.
        return HttpResponse(status=202 if asked and asked.state == asked.State.WAITING else 200)
    if player := player_sessions.players_in_session(request.session).filter(game=invitation.game).first():
        return _to_pda(request, player)
    if asked:
        return _answer(request, asked)
    if problem := actions.why_closed(invitation, invitation.game, timezone.now()):
        return _page(request, invitation, 410, closed=problem)
    if request.method == "POST" and browser:
        return _ask(request, invitation, browser)
    # Before they ask, so that a lost answer cannot lose it.
    response, secure = _page(request, invitation), settings.SESSION_COOKIE_SECURE
    secret = browser or tokens.new_token()
    response.set_cookie(
        COOKIE, secret, COOKIE_SECONDS, path=request.path, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def _ask(request: HttpRequest, invitation: Invitation, browser: str) -> HttpResponse:
    typed = " ".join(request.POST.get("name", "").split())
    name = "".join(filter(str.isprintable, typed)).strip()
    try:
        actions.ask_to_join(
            invitation=invitation, name=name, browser=browser, address=client_address(request)
        )
    except TooManyGuesses as error:
        problem = _("Too many people have asked from this network. Use mobile data, or ask a game master.")
        response = _page(request, invitation, 429, problem=problem, name=name)
        response["Retry-After"] = str(error.retry_after)
        return response
    except ValidationError as error:
        return _page(request, invitation, 422, problem=error.messages[0], name=name)
    return redirect(request.path)


def _answer(request: HttpRequest, asked: JoinRequest) -> HttpResponse:
    if asked.state == asked.State.WAITING:
        return _page(request, asked.invitation, waiting=asked)
    if asked.player and asked.player.token_fingerprint == asked.link_fingerprint:
        player_sessions.sign_in(request.session, asked.player)
        return _to_pda(request, asked.player)
    response = _page(request, asked.invitation, 403, closed=_("You were not let in. Ask a game master."))
    # Whoever was turned away for their callsign may open the link again.
    response.delete_cookie(COOKIE, path=request.path)
    return response


def _to_pda(request: HttpRequest, player: Player) -> HttpResponse:
    response = redirect(f"{reverse('pda')}?player={player.pk}")
    # Or the next person to borrow this phone would be signed in as this player.
    response.delete_cookie(COOKIE, path=request.path)
    return response


def _page(request: HttpRequest, invitation: Invitation, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, "invitations/join.html", {"invitation": invitation, **context}, status=status)
