"""Every route takes its game from the caller's credentials, never from the request."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja.security import HttpBearer
from ninja.utils import check_csrf

from world.access import tokens
from world.access.roles import GAME_MASTERS_GROUP, OWN, OWNER, Role
from world.models import ApiToken, CrewMember, Game, Player
from world.sessions import crew_sessions, player_sessions
from world.sessions.crew_sessions import CrewUser
from world.sessions.current_game import choose_game, games_of
from world.sessions.known_roles import role_named


@dataclass(frozen=True)
class GameMaster:
    game: Game
    name: str
    # Which token or account it is. Names need not differ.
    credential: str = ""
    role: Role = OWNER
    # If they came in by a card.
    member: CrewMember | None = None


class GmRequest(HttpRequest):
    auth: GameMaster


class PlayerRequest(HttpRequest):
    auth: Player


def game_master_by_token(token: str) -> GameMaster | None:
    fingerprint = tokens.fingerprint(token)
    return _by_api_token(fingerprint) or _by_card(crew_sessions.member_by_fingerprint(fingerprint))


def game_master_of(user: Any, game: Game) -> GameMaster | None:
    """The game must be one of `games_of(user)`."""
    if isinstance(user, CrewUser):
        return _by_card(user.member)
    return GameMaster(game, user.get_username(), f"user {user.pk}") if runs_games(user) else None


def may_still(credential: str, game: Game, right: str) -> bool:
    """For what outlasts the request that a `GameMaster` made."""
    kind, _space, key = credential.partition(" ")
    if kind == "user":
        user = User.objects.filter(pk=int(key)).first()
        return user is not None and runs_games(user) and games_of(user).filter(pk=game.pk).exists()
    master = _by_api_token(key) or _by_card(crew_sessions.member_by_fingerprint(key))
    return master is not None and master.game.pk == game.pk and master.role.may(right)


def role_of(user: Any) -> Role | None:
    """In each of `games_of(user)`. An account has no finer role than the owner's."""
    if isinstance(user, CrewUser):
        return user.role
    return OWNER if user.is_superuser or user.groups.filter(name=GAME_MASTERS_GROUP).exists() else None


def runs_games(user: Any) -> bool:
    role = role_of(user)
    return role is not None and role.may(OWN)


def not_for(role: Role) -> PermissionDenied:
    return PermissionDenied(_("Your role (%(role)s) does not allow this.") % {"role": role.label})


def _by_api_token(fingerprint: str) -> GameMaster | None:
    row = ApiToken.objects.select_related("game").filter(fingerprint=fingerprint).first()
    return GameMaster(row.game, str(row), f"token {fingerprint}", role_named(row.role)) if row else None


def _by_card(member: CrewMember | None) -> GameMaster | None:
    if member is None:
        return None
    return GameMaster(
        member.game, member.name, f"card {member.token_fingerprint}", role_named(member.role), member
    )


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
    def __call__(self, request: HttpRequest) -> GameMaster | None:
        master = super().__call__(request)
        # `world.api.rights` notes the route's right on the request.
        if master and not master.role.may(getattr(request, "right", OWN)):
            raise not_for(master.role)
        return master

    def authenticate(self, request: HttpRequest, token: str) -> GameMaster | None:
        master = game_master_by_token(token)
        if master is None and player_sessions.player_by_token(token):
            raise PermissionDenied(_("This is for game masters."))
        return master

    def from_session(self, request: HttpRequest) -> GameMaster | None:
        if request.user.is_authenticated or isinstance(request.user, CrewUser):
            game = choose_game(request, list(games_of(request.user)), request.headers.get("X-Game"))
            if game and (master := game_master_of(request.user, game)):
                return master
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
