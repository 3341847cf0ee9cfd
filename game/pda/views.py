import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from game.pda.bundle import bundle
from game.pda.cursors import NOTHING
from game.pda.offline import page_parts
from game.pda.snapshots import partial_snapshot
from world.access.links import client_address
from world.actions.joining import open_pda
from world.models import Player
from world.sessions import player_sessions
from world.sessions.guessing import TooManyGuesses

# A cookie for the page that a join leads to.
JUST_JOINED = "joined"


@require_safe
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    player = player_sessions.player_by_token(token)
    if player is None:
        return render(request, "pda/signed_out.html", {"bad_link": True}, status=404)
    return _let_in(request, player)


@require_http_methods(["GET", "POST"])
@never_cache
def join_by_code(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "pda/signed_out.html")
    try:
        player = player_sessions.player_by_code(request.POST.get("code", ""), client_address(request))
    except TooManyGuesses as error:
        response = render(request, "pda/signed_out.html", {"problem": error}, status=429)
        response["Retry-After"] = str(error.retry_after)
        return response
    if player is None:
        problem = _("That code is not on any card. Check it and try again.")
        return render(request, "pda/signed_out.html", {"problem": problem}, status=404)
    return _let_in(request, player)


def _let_in(request: HttpRequest, player: Player) -> HttpResponse:
    player_sessions.sign_in(request.session, player)
    response = redirect(f"{reverse('pda')}?player={player.pk}")
    response.set_cookie(
        JUST_JOINED, "1", 60, path=reverse("pda"), secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


@require_safe
@never_cache
@ensure_csrf_cookie
def pda(request: HttpRequest) -> HttpResponse:
    player = player_sessions.player_in_session(request.session, request.GET.get("player"))
    if player is None:
        others = [str(other.pk) for other in player_sessions.players_in_session(request.session)]
        context = {"signed_out": True, "still_signed_in": others}
        return render(request, "pda/signed_out.html", context, status=401)
    # The service worker asks for a copy to store, which must fit the code that it has.
    copy_for = request.GET.get("copy")
    if copy_for and copy_for != bundle().version:
        return HttpResponse(status=409)
    open_pda(player=player)
    context = {"player": player, "link_digest": player.token_fingerprint, **page_parts(player.game)}
    if copy_for:
        return render(request, "pda/pda.html", context)
    if JUST_JOINED in request.COOKIES:
        # It travels while the phone waits for the scripts, and the socket need not repeat it.
        context["snapshot"] = json.loads(partial_snapshot(player, NOTHING, None))
    response = render(request, "pda/pda.html", context)
    # No cache accepts this, not even by a script's hand.
    response["Vary"] = "*"
    return response
