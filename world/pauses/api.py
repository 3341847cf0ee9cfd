from ninja import Router
from pydantic import Field

from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.optional_body import only_json_objects
from world.api.schemas import Body, Moment, Text
from world.games.api import GameOut, show_game
from world.pauses import actions

gm_router = Router(tags=["Game"])


class Announcement(Body):
    text: Text = ""


class Resumption(Announcement):
    skip: list[Text] = Field([], max_length=2000, description="The ids of `heldUp` plans in the timeline.")


class AllClear(Resumption):
    at: Moment | None = Field(None, description="That of the cease-fire to end. A later one then stays.")


SILENT = AllClear.model_validate({})


@gm_router.post("game/pause", response=GameOut)
@only_json_objects
@needs(RUN)
def pause_game(request: GmRequest, body: Announcement = SILENT) -> GameOut:
    """The text goes to everyone as an urgent message."""
    return show_game(actions.pause_game(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/resume", response=GameOut)
@only_json_objects
@needs(RUN)
def resume_game(request: GmRequest, body: Resumption = SILENT) -> GameOut:
    """What fell due in the pause happens now, unless it is skipped. Refused during a cease-fire."""
    return show_game(actions.resume_game(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/emergency", response=GameOut)
@needs(RUN)
def call_cease_fire(request: GmRequest, body: Announcement = SILENT) -> GameOut:
    """Pauses, and covers every PDA with the text. It works before the start and after the end too."""
    return show_game(actions.call_cease_fire(game=request.auth.game, by=request.auth.name, **body.given()))


@gm_router.post("game/all-clear", response=GameOut)
@needs(RUN)
def give_all_clear(request: GmRequest, body: AllClear = SILENT) -> GameOut:
    """Ends the cease-fire, and resumes. With no cease-fire it does nothing."""
    return show_game(actions.give_all_clear(game=request.auth.game, by=request.auth.name, **body.given()))
