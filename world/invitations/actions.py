from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.access import tokens
from world.actions.editing import assign, current
from world.engine.lock import Lock, locked
from world.invitations.models import MOST_USES, Invitation, JoinRequest, waiting_in
from world.models import Game
from world.players.actions import create_player
from world.rules.names import name_key
from world.sessions.guessing import GuessLimit

State = JoinRequest.State
# By address, and a whole event may share one.
REQUESTS = GuessLimit("invitation", misses=500, window=timedelta(hours=1))


def invite(*, game: Game, by: str = "", **values: Any) -> Invitation:
    with locked(game.pk, by=by) as lock:
        invitation = Invitation(game=lock.game)
        assign(lock, invitation, values)
        invitation.issue_token()
        invitation.save(force_insert=True)
        lock.emit("invitation.created", invitation)
    return invitation


def withdraw(*, invitation: Invitation, by: str = "") -> None:
    """Those who have asked already still get their answer."""
    with locked(invitation.game_id, by=by) as lock:
        invitation = current(lock, invitation)
        if not invitation.withdrawn:
            invitation.withdrawn = True
            invitation.save()
            lock.emit("invitation.withdrawn", invitation)


def why_closed(invitation: Invitation, game: Game, now: datetime) -> str | None:
    if invitation.withdrawn:
        return _("This invitation was withdrawn. Ask a game master.")
    if game.over_since(now):
        return _("The game is over.")
    if invitation.uses >= (invitation.max_uses or MOST_USES):
        return _("This invitation has no places left. Ask a game master.")
    return None


def request_of(invitation: Invitation, browser: str) -> JoinRequest | None:
    return invitation.requests.filter(browser=tokens.fingerprint(browser)).select_related("player").first()


def ask_to_join(*, invitation: Invitation, name: str, browser: str, address: str) -> JoinRequest:
    """Raises `ValidationError`, or `TooManyGuesses`."""
    REQUESTS.check(address)
    with locked(invitation.game_id, by=name) as lock:
        invitation = current(lock, invitation)
        if earlier := request_of(invitation, browser):
            return earlier
        if problem := why_closed(invitation, lock.game, lock.now):
            raise ValidationError(problem)
        asked = JoinRequest(game=lock.game, invitation=invitation, browser=tokens.fingerprint(browser))
        assign(lock, asked, {"name": name})
        others = (rows.values_list("name", flat=True) for rows in (lock.game.players, waiting_in(lock.game)))
        if name_key(name) in {name_key(other) for names in others for other in names}:
            raise ValidationError(
                _("That callsign is taken. Choose another, or if it is yours, ask for your card.")
            )
        REQUESTS.count_miss(address)
        asked.save(force_insert=True)
        if invitation.needs_approval:
            lock.emit("join_request.made", asked)
        else:
            _let_in(lock, asked)
    return asked


def answer(*, asked: JoinRequest, approve: bool, by: str = "") -> JoinRequest:
    """The first answer stands, so that two marshals make one player."""
    with locked(asked.game_id, by=by) as lock:
        asked = current(lock, asked)
        if asked.state == State.WAITING:
            if approve:
                _let_in(lock, asked)
                lock.emit("join_request.approved", asked)
            else:
                asked.state = State.DECLINED
                asked.save()
                lock.emit("join_request.declined", asked)
    return asked


def _let_in(lock: Lock, asked: JoinRequest) -> None:
    asked.player = create_player(game=lock.game, name=asked.name, team=asked.invitation.team)
    asked.state, asked.link_fingerprint = State.APPROVED, asked.player.token_fingerprint
    asked.save()
