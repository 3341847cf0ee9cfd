"""Who a token or a browser session is.

A session may hold several players, so that a GM can try two PDAs in two tabs. Each is kept with
the fingerprint it joined by, which is how revoking a link also ends its sessions.
"""

from datetime import timedelta

from django.contrib.sessions.backends.base import SessionBase
from django.db.models import QuerySet

from world.access import tokens
from world.db.compiled import compiled
from world.models import Player
from world.sessions.guessing import GuessLimit

SESSION_KEY = "players"
MAX_PLAYERS_PER_SESSION = 10
# By address, and a whole event may share one. At this rate, hitting one of 1,000 codes takes years.
JOIN_CODE_GUESSES = GuessLimit("join code", misses=900, window=timedelta(minutes=1))


def player_by_token(token: str) -> Player | None:
    return next(iter(_with_fingerprint(tokens.fingerprint(token))), None)


def player_by_code(code: str, address: str) -> Player | None:
    """Raises `TooManyGuesses`."""
    JOIN_CODE_GUESSES.check(address)
    player = Player.objects.filter(code_fingerprint=tokens.code_fingerprint(code)).first()
    if player is None:
        JOIN_CODE_GUESSES.count_miss(address)
    return player


def bearer_token(authorization: str) -> str | None:
    scheme, _space, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def sign_in(session: SessionBase, player: Player) -> None:
    others = [pair for pair in session.get(SESSION_KEY, []) if pair[0] != str(player.pk)]
    session.cycle_key()
    session[SESSION_KEY] = [[str(player.pk), player.token_fingerprint], *others][:MAX_PLAYERS_PER_SESSION]


def sign_out(session: SessionBase, player: Player) -> None:
    session[SESSION_KEY] = [pair for pair in session.get(SESSION_KEY, []) if pair[0] != str(player.pk)]


def player_in_session(session: SessionBase, wanted_id: str | None) -> Player | None:
    """The player asked for, else the one who joined last."""
    for player_id, fingerprint in session.get(SESSION_KEY, []):
        if not wanted_id or player_id == wanted_id:
            return next((one for one in _with_fingerprint(fingerprint) if str(one.pk) == player_id), None)
    return None


def players_in_session(session: SessionBase) -> QuerySet[Player]:
    return Player.objects.filter(token_fingerprint__in=[pair[1] for pair in session.get(SESSION_KEY, [])])


@compiled
def _with_fingerprint(fingerprint: str) -> QuerySet[Player]:
    return Player.objects.filter(token_fingerprint=fingerprint)
