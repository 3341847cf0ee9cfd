from typing import Annotated
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import get_language
from ninja import Router
from pydantic import AfterValidator, Field, StringConstraints
from typing_extensions import TypedDict

from game.push import alarms, keys, subscriptions
from game.push.models import ENDPOINT_LENGTH
from world.access.roles import RUN, needs
from world.api.auth import GmRequest, PlayerRequest
from world.api.schemas import DONE, Done, PlayerBody

router, gm_router = Router(tags=["Push"]), Router(tags=["Push"])


class ServerKey(TypedDict):
    publicKey: str


class Subscribed(Done):
    # The push service has called this subscription gone, so the browser must make a new one.
    hasEnded: bool


class BrowserKeys(PlayerBody):
    # In camel case it would be "p256Dh".
    p256dh: Annotated[str, Field(alias="p256dh"), AfterValidator(keys.checked_point)]
    auth: Annotated[str, AfterValidator(keys.checked_secret)]


class EndpointBody(PlayerBody):
    endpoint: Annotated[str, StringConstraints(max_length=ENDPOINT_LENGTH, pattern=r"^[!-~]+$")]


class SubscriptionBody(EndpointBody):
    keys: BrowserKeys


@router.get("push/key", response=ServerKey)
def get_push_key(request: PlayerRequest) -> ServerKey:
    """The `applicationServerKey` to subscribe with, in base64url."""
    return {"publicKey": keys.public_key(keys.private_key())}


@router.post("push/subscribe", response=Done)
def subscribe(request: PlayerRequest, body: SubscriptionBody) -> Done:
    """Takes the browser's `subscription.toJSON()`. Pushes are in this request's language."""
    subscriptions.subscribe(
        player=request.auth,
        endpoint=body.endpoint,
        p256dh=body.keys.p256dh,
        auth=body.keys.auth,
        language=get_language() or settings.LANGUAGE_CODE,
        site=f"https://{urlsplit(settings.PUBLIC_URL).netloc or request.get_host()}",
    )
    return DONE


@router.post("push/unsubscribe", response=Done)
def unsubscribe(request: PlayerRequest, body: EndpointBody) -> Done:
    subscriptions.unsubscribe(player=request.auth, endpoint=body.endpoint)
    return DONE


@gm_router.get("push/key", response=ServerKey)
@needs(RUN)
def get_push_key_for_gm(request: GmRequest) -> ServerKey:
    return {"publicKey": keys.public_key(keys.private_key())}


@gm_router.post("push/subscribe", response=Subscribed)
@needs(RUN)
def subscribe_to_alarms(request: GmRequest, body: SubscriptionBody) -> Subscribed:
    """This game's alarms are pushed to the browser for as long as the caller runs the game."""
    subscription = alarms.subscribe(
        master=request.auth,
        endpoint=body.endpoint,
        p256dh=body.keys.p256dh,
        auth=body.keys.auth,
        language=get_language() or settings.LANGUAGE_CODE,
    )
    return {**DONE, "hasEnded": subscription.has_ended}


@gm_router.post("push/unsubscribe", response=Done)
@needs(RUN)
def unsubscribe_from_alarms(request: GmRequest, body: EndpointBody) -> Done:
    alarms.unsubscribe(game=request.auth.game, endpoint=body.endpoint)
    return DONE
