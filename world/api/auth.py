"""Every route takes its game from the caller's credentials, never from the request."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer
from ninja.utils import check_csrf

from world.access import player_sessions, tokens
from world.access.current_game import choose_game, games_of
from world.apps import GAME_MASTERS_GROUP
from world.models import ApiToken, Game, Player


@dataclass(frozen=True)
class GameMaster:
    game: Game
    name: str
    # Which token or account it is. Names need not differ.
    credential: str = ""


class GmRequest(HttpRequest):
    auth: GameMaster


class PlayerRequest(HttpRequest):
    auth: Player


def game_master_by_token(token: str) -> GameMaster | None:
    row = ApiToken.objects.select_related("game").filter(fingerprint=tokens.fingerprint(token)).first()
    return GameMaster(row.game, str(row), f"token {row.fingerprint}") if row else None


def runs_games(user: Any) -> bool:
    """The API and the console have no finer permissions, so they take the whole role."""
    return bool(user.is_superuser or user.groups.filter(name=GAME_MASTERS_GROUP).exists())


class BearerOrSession(HttpBearer):
    def __call__(self, request: HttpRequest) -> Any:
        if "Authorization" in request.headers:
            token = player_sessions.bearer_token(request.headers["Authorization"])
            return self.authenticate(request, token) if token else None
        caller = self.from_session(request)
        if caller and check_csrf(request):
            raise PermissionDenied(_("The CSRF token is missing or wrong. Reload the page."))
        return caller

    @abstractmethod
    def from_session(self, request: HttpRequest) -> Any: ...


class GameMasterAuth(BearerOrSession):
    def authenticate(self, request: HttpRequest, token: str) -> GameMaster | None:
        master = game_master_by_token(token)
        if master is None and player_sessions.player_by_token(token):
            raise PermissionDenied(_("This is for game masters."))
        return master

    def from_session(self, request: HttpRequest) -> GameMaster | None:
        if request.user.is_authenticated:
            game = choose_game(request, list(games_of(request.user)), request.headers.get("X-Game"))
            if game and runs_games(request.user):
                return GameMaster(game, request.user.get_username(), f"user {request.user.pk}")
            raise PermissionDenied(_("You are not a game master of this game."))
        if player_sessions.player_in_session(request.session, None):
            raise PermissionDenied(_("This is for game masters."))
        return None


class PlayerAuth(BearerOrSession):
    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        player = player_sessions.player_by_token(token)
        if player is None and game_master_by_token(token):
            raise PermissionDenied(_("This is for players."))
        return player

    def from_session(self, request: HttpRequest) -> Player | None:
        return player_sessions.player_in_session(request.session, request.headers.get("X-Player"))
