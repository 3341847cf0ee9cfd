from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from artifacts.actions import defining_pools
from artifacts.models import Pool
from world.access.roles import RUN, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Page, Paging, Text, Weights, Whole, omitted

router = Router(tags=["Respawn rules"])


class PoolChange(Body):
    name: Text = omitted()
    max_live: Whole = omitted()
    types: Weights = omitted()


class NewPool(PoolChange):
    name: Text


class PoolOut(TypedDict):
    id: UUID
    name: str
    maxLive: int
    types: dict[str, int]


def show_pool(pool: Pool) -> PoolOut:
    return {"id": pool.pk, "name": pool.name, "maxLive": pool.max_live, "types": pool.types}


@router.get("pools", response=Page[PoolOut])
@needs(RUN)
def list_pools(request: GmRequest, paging: Query[Paging]) -> Page[PoolOut]:
    return paging.page(Pool.objects.filter(game=request.auth.game), show_pool)


@router.post("pools", response={201: PoolOut})
def create_pool(request: GmRequest, body: NewPool) -> Status[PoolOut]:
    """An artifact joins by its `poolId`. `types` maps type ids to weights."""
    pool = defining_pools.save_pool(pool=Pool(game=request.auth.game), by=request.auth.name, **body.given())
    return Status(201, show_pool(pool))


@router.patch("pools/{uuid:pool_id}", response=PoolOut)
def change_pool(request: GmRequest, pool_id: UUID, body: PoolChange) -> PoolOut:
    pool = Pool.objects.get(game=request.auth.game, pk=pool_id)
    return show_pool(defining_pools.save_pool(pool=pool, by=request.auth.name, **body.given()))


@router.delete("pools/{uuid:pool_id}", response={204: None})
def delete_pool(request: GmRequest, pool_id: UUID) -> Status[None]:
    defining_pools.delete_pool(
        pool=Pool.objects.get(game=request.auth.game, pk=pool_id), by=request.auth.name
    )
    return Status(204, None)
