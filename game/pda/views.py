from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from world import player_sessions


@require_safe
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    player = player_sessions.player_by_token(token)
    if player is None:
        return render(request, "pda/signed_out.html", {"bad_link": True}, status=404)
    player_sessions.sign_in(request.session, player)
    return redirect(f"{reverse('pda')}?player={player.pk}")


@require_safe
@never_cache
@ensure_csrf_cookie
def pda(request: HttpRequest) -> HttpResponse:
    player = player_sessions.player_in_session(request.session, request.GET.get("player"))
    if player is None:
        return render(request, "pda/signed_out.html", status=401)
    return render(request, "pda/pda.html", {"player": player})
