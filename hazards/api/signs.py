from datetime import datetime
from typing import Annotated

from ninja import Router
from pydantic import StringConstraints
from typing_extensions import TypedDict

from hazards.actions import signs
from world.api.auth import PlayerRequest
from world.api.schemas import LateBody

player_router = Router(tags=["Death"])


class SignScan(LateBody):
    code: Annotated[str, StringConstraints(min_length=1, max_length=64)]


class SignOut(TypedDict):
    name: str
    # "base" or "shelter".
    kind: str
    alive: bool
    returnsAt: datetime | None


@player_router.post("signs/scan", response=SignOut)
def scan_sign(request: PlayerRequest, body: SignScan) -> SignOut:
    """At a base it starts a dead player's wait. At a shelter it covers a strike in the next 15 minutes."""
    place, life = signs.scan_sign(player=request.auth, code=body.code, age=body.age)
    return {"name": place.name, "kind": place.kind, "alive": life.alive, "returnsAt": life.returns_at}
