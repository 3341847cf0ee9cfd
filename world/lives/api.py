from datetime import datetime, timedelta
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
from world.api.schemas import Flag, LateBody, Whole
from world.engine.refusals import Code, Refusal
from world.lives import snapshot
from world.lives.actions import dying, looting, treating, wounding
from world.lives.models import Life

gm_router, player_router = Router(tags=["Death"]), Router(tags=["Death"])

JUST_NOW = LateBody()


TypedCode = Annotated[str, StringConstraints(min_length=1, max_length=64)]


class LootBody(LateBody):
    code: TypedCode


class HitBody(LateBody):
    # From `life/wound-codes`, for a phone that has already shown that code.
    number: Whole | None = None


class TreatBody(LateBody):
    code: TypedCode
    # The age is that of a photo of the code, with which the treatment only began.
    from_photo: Flag = False


class ReceiptBody(LateBody):
    code: TypedCode
    receipt: TypedCode


HIT_JUST_NOW = HitBody()


class WoundCode(TypedDict):
    number: int
    code: str
    qr: str


class WoundCodes(TypedDict):
    codes: list[WoundCode]
    medicKey: str


class LifeOut(TypedDict):
    playerId: UUID
    playerName: str
    alive: bool
    dose: int
    deaths: int
    cause: str | None
    returnsAt: datetime | None
    sparedAt: datetime | None
    wound: snapshot.OwnWound | None


def show_life(life: Life) -> LifeOut:
    return {
        "playerId": life.player_id,
        "playerName": life.player.name,
        "alive": life.alive,
        "dose": int(life.dose),
        "deaths": life.deaths,
        "cause": life.cause or None,
        "returnsAt": life.returns_at,
        "sparedAt": life.spared_at,
        "wound": snapshot.wound_of(life),
    }


@player_router.get("life", response=snapshot.LifeFields)
def get_life(request: PlayerRequest) -> snapshot.LifeFields:
    """The snapshot's fields about dose and death."""
    return snapshot.read([request.auth])[request.auth.pk]


@player_router.post("life/die", response=LifeOut)
def report_hit(request: PlayerRequest, body: LateBody = JUST_NOW) -> LifeOut:
    """The player dies, also if wounded. A repeat, or a hit from before their last return, changes nothing."""
    return show_life(dying.report_hit(player=request.auth, age=body.age))


@player_router.post("life/hit", response=LifeOut)
def take_hit(request: PlayerRequest, body: HitBody = HIT_JUST_NOW) -> LifeOut:
    """It wounds in a game with `bleedOutSeconds`, and kills in any other. A repeat changes nothing."""
    return show_life(wounding.take_hit(player=request.auth, age=body.age, number=body.number))


@player_router.post("life/treat", response=treating.Treatment)
def treat(request: PlayerRequest, body: TreatBody) -> treating.Treatment:
    """With a teammate's `wound.code`. If it was in time, it undoes a bleed-out."""
    age = body.age
    if age and body.from_photo:
        age = max(age - timedelta(seconds=request.auth.game.treat_seconds), timedelta(0))
    return treating.treat(player=request.auth, code=body.code, age=age)


@player_router.post("life/treated", response=treating.Treatment)
def show_receipt(request: PlayerRequest, body: ReceiptBody) -> treating.Treatment:
    """The patient reports the treatment, with their wound's code and the receipt from the medic's PDA."""
    return treating.show_receipt(player=request.auth, code=body.code, receipt=body.receipt, age=body.age)


@player_router.get("life/wound-codes", response=WoundCodes)
def get_wound_codes(request: PlayerRequest) -> WoundCodes:
    """For a phone to keep: the codes of the player's present and coming wounds, and their key to receipts."""
    player, fields = request.auth, get_life(request)
    latest = fields.get("wounds", 0)
    codes = {latest: fields["wound"]["code"]} if fields["wound"] else {}
    for number in wounding.coming_numbers(latest):
        codes[number] = wounding.wound_code_of(player.game, player.token_salt, number)
    address = links.public_url(request, f"{reverse('pda')}#treat=")
    return {
        "codes": [
            {"number": key, "code": code, "qr": links.qr_code(address + code)} for key, code in codes.items()
        ],
        "medicKey": wounding.medic_key_of(player),
    }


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
        number = fields["deaths"] + fields.get("skippedCodes", 0) + 1
        code = dying.loot_code_of(player.game, player.token_salt, number)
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
    """Also with no life left. The wounded are treated, and the others stay as they are."""
    return show_life(dying.revive(player=request.auth.game.players.get(pk=player_id), by=request.auth.name))
