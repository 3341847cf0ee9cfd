"""Which game a GM is working on. Every admin page shows that one alone, in its time zone."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from world.models import Game

SESSION_KEY = "current_game"
# In a link it switches games. In a form it pins the game, against a switch in another tab.
PARAMETER = "_game"


def games_of(user: Any) -> QuerySet[Game]:
    if not (user.is_active and user.is_staff):
        return Game.objects.none()
    return Game.objects.all() if user.is_superuser else Game.objects.filter(masters=user)


def choose_game(request: HttpRequest, games: list[Game], slug: str | None) -> Game | None:
    """The game named, else the one last worked on, else the newest."""
    if slug:
        return next((game for game in games if game.slug == slug), None)
    remembered = (game for game in games if game.pk == request.session.get(SESSION_KEY))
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
        if not request.path_info.startswith("/admin/") or not request.user.is_staff:
            return self.get_response(request)
        request.games = list(games_of(request.user).order_by("name"))
        slug = request.POST.get(PARAMETER) or request.GET.get(PARAMETER)
        request.game = choose_game(request, request.games, slug)
        if request.game is None:
            if slug:
                raise Http404("No such game.")
            return self.get_response(request)
        if request.session.get(SESSION_KEY) != request.game.pk:
            request.session[SESSION_KEY] = request.game.pk
        if request.method == "GET" and slug:
            # The admin's lists take any parameter that they do not know for a broken filter.
            rest = request.GET.copy()
            del rest[PARAMETER]
            return HttpResponseRedirect(f"{request.path}?{rest.urlencode()}".rstrip("?"))
        with timezone.override(request.game.zone):
            return self.get_response(request)
