"""Which game a GM is working on. Every admin page shows that one alone, in its time zone.

Tabs share one session, so for a GM with several games each page carries its own in its address.
A request that names no game takes that of the page it came from.
"""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from world.models import Game
from world.models.games import LastGame
from world.models.jobs import shown_games
from world.sessions.crew_sessions import CrewUser
from world.sessions.game_links import ADMIN, PARAMETER, query_in_admin, with_game

SESSION_KEY = "current_game"
ONLY_GAME_KEY = "only_game"


def games_of(user: Any) -> QuerySet[Game]:
    if isinstance(user, CrewUser):
        return Game.objects.filter(pk=user.member.game_id)
    if not (user.is_active and user.is_staff):
        return Game.objects.none()
    return shown_games() if user.is_superuser else shown_games().filter(masters=user)


def choose_game(request: HttpRequest, games: list[Game], slug: str | None) -> Game | None:
    """The game named, else the one last worked on, else the newest."""
    if slug:
        return next((game for game in games if game.slug == slug), None)
    last = request.session.get(SESSION_KEY)
    if last is None and len(games) > 1 and request.user.is_authenticated:
        last = LastGame.objects.filter(user=request.user).values_list("game", flat=True).first()
    remembered = (game for game in games if game.pk == last)
    return next(remembered, max(games, key=lambda game: game.pk, default=None))


def current_game(request: HttpRequest) -> Game:
    game: Game | None = getattr(request, "game", None)
    if game is None:
        raise Http404("You have no game yet.")
    return game


class CurrentGameMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        if not request.path_info.startswith(ADMIN) or not request.user.is_staff:
            return self.get_response(request)
        request.games = list(games_of(request.user).order_by("name"))
        in_address = _take_from_query(request)
        named = request.POST.get(PARAMETER) or in_address
        game = request.game = choose_game(request, request.games, named or _game_of_referrer(request))
        if game is None:
            if named:
                raise Http404("No such game.")
            return self.get_response(request)
        has_others = len(request.games) > 1
        if has_others and request.user.is_authenticated and request.session.get(SESSION_KEY) != game.pk:
            LastGame.objects.update_or_create(user=request.user, defaults={"game": game})
        _remember(request, SESSION_KEY, game.pk)
        if not has_others:
            _remember(request, ONLY_GAME_KEY, game.slug)
        if request.method == "GET" and in_address and not has_others:
            return HttpResponseRedirect(f"{request.path}?{request.GET.urlencode()}".rstrip("?"))
        # A browser's address bar must name the game: a reload, Back and the referrer rest on it.
        if has_others and not in_address and "text/html" in request.headers.get("Accept", ""):
            address = with_game(request, request.get_full_path(), game.slug)
            return HttpResponseRedirect(address, preserve_request=request.method != "GET")
        with timezone.override(game.zone):
            response = self.get_response(request)
        if response.has_header("Location"):
            _name_game_in_redirect(request, response)
        return response


def _take_from_query(request: Any) -> str | None:
    """The admin's lists take any parameter that they do not know for a broken filter."""
    if PARAMETER not in request.GET:
        return None
    request.GET = request.GET.copy()
    return request.GET.pop(PARAMETER)[-1]


def _game_of_referrer(request: Any) -> str | None:
    referrer = request.headers.get("Referer")
    query = query_in_admin(request, referrer) if referrer else None
    if query is None:
        return None
    # A page that names no game was opened while there was only one.
    slug = query[PARAMETER][-1] if PARAMETER in query else request.session.get(ONLY_GAME_KEY)
    return slug if any(game.slug == slug for game in request.games) else None


def _remember(request: HttpRequest, key: str, value: object) -> None:
    if request.session.get(key) != value:
        request.session[key] = value


def _name_game_in_redirect(request: Any, response: HttpResponse) -> None:
    # Read again, since the view may have made a game and moved on to it, or deleted this one.
    slugs = dict(games_of(request.user).values_list("pk", "slug"))
    if len(slugs) > 1 and (slug := slugs.get(request.session.get(SESSION_KEY))):
        response["Location"] = with_game(request, response["Location"], slug)
