from ninja import Router

from world.actions.postponing import postpone_game
from world.api.auth import GmRequest
from world.api.games import GameOut, show_game
from world.api.schemas import Body, Moment

gm_router = Router(tags=["Game"])


class Postponement(Body):
    starts_at: Moment


@gm_router.post("game/postpone", response=GameOut)
def postpone(request: GmRequest, body: Postponement) -> GameOut:
    """Moves the start, the end and every planned time by the wall clock of the game's zone."""
    return show_game(postpone_game(game=request.auth.game, starts_at=body.starts_at, by=request.auth.name))
