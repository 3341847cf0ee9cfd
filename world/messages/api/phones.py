from typing import Annotated

from ninja import Router
from pydantic import Field

from world.access.roles import LOOK, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Done, Flag, PlayerBody
from world.messages import queries
from world.messages.actions import phones

gm_router = Router(tags=["Players"])
player_router = Router(tags=["Playing"])


class PhoneBody(PlayerBody):
    battery_percent: Annotated[int, Field(strict=True, ge=0, le=100)] | None = None
    charging: Flag = False

    @property
    def battery(self) -> phones.Battery | None:
        return None if self.battery_percent is None else phones.Battery(self.battery_percent, self.charging)


@player_router.post("phone", response=Done)
def report_phone(request: PlayerRequest, body: PhoneBody) -> Done:
    """For a client with no socket: it then counts as in reach for a minute."""
    phones.note_heard(request.auth.pk, body.battery)
    if phones.claim_save():
        phones.save_batch()
    return DONE


@gm_router.get("phones", response=queries.Reach)
@needs(LOOK)
def count_phones(request: GmRequest) -> queries.Reach:
    """How many phones would not hear of a pause or a message now."""
    phones.save_batch()
    return queries.reach_in(request.auth.game)
