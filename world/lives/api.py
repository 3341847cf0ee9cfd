from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.urls import reverse
from django.utils.translation import gettext as _
from ninja import Router
from pydantic import StringConstraints
from typing_extensions import TypedDict

from world.access import links
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.badges import BadgeOut
from world.api.schemas import LateBody
from world.engine.refusals import Code, Refusal
from world.lives import snapshot
from world.lives.actions import dying, looting
from world.lives.models import Life

gm_router, player_router = Router(tags=["Death"]), Router(tags=["Death"])

JUST_NOW = LateBody()


class LootBody(LateBody):
    code: Annotated[str, StringConstraints(min_length=1, max_length=64)]


class LifeOut(TypedDict):
    playerId: UUID
    playerName: str
    alive: bool
    dose: int
    deaths: int
    cause: str | None
    returnsAt: datetime | None
    sparedAt: datetime | None


def show_life(life: Life) -> LifeOut:
    return {
        "playerId": life.player_id,
        "playerName": life.player.name,
        "alive": life.alive,
        "dose": int(life.dose),
        "deaths": life.deaths,
        "cause": life.cause or None,
        "returnsAt": life.timer_at,
        "sparedAt": life.spared_at,
    }


@player_router.get("life", response=snapshot.LifeFields)
def get_life(request: PlayerRequest) -> snapshot.LifeFields:
    """The snapshot's fields about dose and death."""
    return snapshot.read([request.auth])[request.auth.pk]


@player_router.post("life/die", response=LifeOut)
def report_hit(request: PlayerRequest, body: LateBody = JUST_NOW) -> LifeOut:
    """The player was hit. A repeat, or a hit from before their last return, changes nothing."""
    return show_life(dying.report_hit(player=request.auth, age=body.age))


@player_router.post("life/loot", response=looting.Loot)
def loot(request: PlayerRequest, body: LootBody) -> looting.Loot:
    """With a dead player's `lootCode`. Once for each death, and never by a teammate."""
    return looting.loot(player=request.auth, code=body.code, age=body.age)


@player_router.get("life/qr", response=BadgeOut)
def get_loot_qr(request: PlayerRequest, ahead: bool = False) -> BadgeOut:
    """The player's `lootCode` as an address, and its QR code. With `ahead`, that of their next death."""
    player, fields = request.auth, get_life(request)
    code = fields["lootCode"]
    if ahead and snapshot.has_loot(player.game):
        code = dying.loot_code_of(player.game, player.token_salt, fields["deaths"] + 1)
    if code is None:
        raise Refusal(Code.NOT_AVAILABLE, _("You cannot be looted now."))
    text = links.public_url(request, f"{reverse('pda')}#loot={code}")
    return {"text": text, "qr": links.qr_code(text)}


@gm_router.post("players/{uuid:player_id}/kill", response=LifeOut)
@needs(RUN)
def kill_player(request: GmRequest, player_id: UUID) -> LifeOut:
    """The dead stay as they are."""
    return show_life(dying.kill(player=request.auth.game.players.get(pk=player_id), by=request.auth.name))


@gm_router.post("players/{uuid:player_id}/revive", response=LifeOut)
@needs(RUN)
def revive_player(request: GmRequest, player_id: UUID) -> LifeOut:
    """Also with no life left. The living stay as they are."""
    return show_life(dying.revive(player=request.auth.game.players.get(pk=player_id), by=request.auth.name))
