from ninja import Query, Router

from hazards.actions import deadly_emissions
from world.access.roles import LOOK, RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import DONE, Done, Page, Paging
from world.lives.api import LifeOut, show_life
from world.lives.models import Life

gm_router = Router(tags=["Death"])


@gm_router.get("spared", response=Page[LifeOut])
@needs(LOOK)
def list_spared(request: GmRequest, paging: Query[Paging]) -> Page[LifeOut]:
    """Those for whom the last deadly emission found no sure position."""
    spared = Life.objects.filter(game=request.auth.game).exclude(spared_at=None)
    return paging.page(spared.select_related("player").order_by("player__name", "pk"), show_life)


@gm_router.post("spared/clear", response=Done)
@needs(RUN)
def clear_spared(request: GmRequest) -> Done:
    deadly_emissions.clear_spared(game=request.auth.game, by=request.auth.name)
    return DONE
