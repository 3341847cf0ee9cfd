from uuid import UUID

from ninja import Router

from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Done, FixBody

from . import actions
from .models import Crate

gm_router, player_router = Router(tags=["Supply drops"]), Router(tags=["Playing"])


class Opening(FixBody):
    marker_id: UUID


@gm_router.post("crates/{uuid:crate_id}/drop", response=Done)
@needs(RUN)
def land_now(request: GmRequest, crate_id: UUID) -> Done:
    actions.land_now(crate=Crate.objects.get(game=request.auth.game, pk=crate_id), by=request.auth.name)
    return DONE


@player_router.post("crates/open", response=dict[str, str])
def open_crate(request: PlayerRequest, body: Opening) -> dict[str, str]:
    return {"name": actions.open_crate(player=request.auth, crate_id=body.marker_id, fix=body.fix).item.name}
