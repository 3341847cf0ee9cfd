from uuid import UUID

from ninja import Query, Router
from typing_extensions import TypedDict

from hazards.actions import healing
from world.access.roles import LOOK, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import Page, Paging
from world.lives.models import Life

gm_router = Router(tags=["Hazards"])
player_router = Router(tags=["Playing"])


class Healed(TypedDict):
    dose: int


class DoseOut(TypedDict):
    playerId: UUID
    name: str
    dose: int


def show_dose(life: Life) -> DoseOut:
    return {"playerId": life.player_id, "name": life.player.name, "dose": int(life.dose)}


@gm_router.get("doses", response=Page[DoseOut])
@needs(LOOK)
def list_doses(request: GmRequest, paging: Query[Paging]) -> Page[DoseOut]:
    """The living who have a dose, highest first."""
    lives = Life.objects.filter(game=request.auth.game, died_at=None, dose__gte=1)
    return paging.page(lives.select_related("player").order_by("-dose", "pk"), show_dose)


@player_router.post("inventory/{slot}/use", response=Healed)
def use_item(request: PlayerRequest, slot: int, entry: UUID | None = None) -> Healed:
    """Heals, and uses the item up. `entry`, the id of what is in the slot, makes it safe to repeat."""
    return {"dose": int(healing.use_item(player=request.auth, slot=slot, entry_id=entry).dose)}
