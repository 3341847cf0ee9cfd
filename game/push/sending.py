"""Posts encrypted payloads to push services (RFC 8030), and acts on their answers."""

import asyncio
import logging
import ssl
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache, partial
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
import certifi
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from pywebpush import WebPusher
from yarl import URL

from game.push import keys, refusals, tokens
from game.push.endpoints import allowed_origin
from game.push.models import GmSubscription, Subscription

logger = logging.getLogger(__name__)

# Subscriptions are served side by side, so this also bounds a whole run.
TIMEOUT_SECONDS = 8.0
CONNECTIONS_PER_SERVICE = 30
# How long a service keeps a push for a phone that has no signal.
TTL_SECONDS = 900
MOST_ANSWER_BYTES = 4096
REFUSALS_PER_COMMIT = 20
USUAL_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(days=1)

Outbox = dict[Subscription | GmSubscription, list[bytes]]


class Parcel(NamedTuple):
    subscription: Subscription | GmSubscription
    origin: str
    authorization: str
    payloads: list[bytes]


class Answer(NamedTuple):
    # None when the service gave none.
    status: int | None
    retry_after: str = ""
    reason: str = ""


def send(outbox: Outbox) -> None:
    authorization = cache(partial(tokens.authorization, keys.private_key()))
    parcels, accepted, refused = [], [], []
    for subscription, payloads in outbox.items():
        # The setting may have changed since the player subscribed.
        if origin := allowed_origin(subscription.endpoint, settings.PUSH_SERVICES):
            parcels.append(Parcel(subscription, origin, authorization(origin), payloads))
    for parcel, answer in zip(parcels, asyncio.run(_post_all(parcels)), strict=True):
        if answer.status and answer.status < 300:
            accepted.append(parcel.subscription)
        else:
            refused.append((parcel, answer))
    refusals.forget([one for one in accepted if isinstance(one, Subscription)])
    # A few to a commit: on SQLite each waits for the disk, and pickups wait for each.
    for start in range(0, len(refused), REFUSALS_PER_COMMIT):
        with transaction.atomic():
            for parcel, answer in refused[start : start + REFUSALS_PER_COMMIT]:
                _act_on_refusal(parcel, answer)


def _act_on_refusal(parcel: Parcel, answer: Answer) -> None:
    if isinstance(parcel.subscription, Subscription):
        refusals.note(parcel.subscription, answer.status, answer.reason)
    row = type(parcel.subscription).objects.filter(pk=parcel.subscription.pk)
    if answer.status in refusals.ENDED:
        row.delete()
    elif answer.status == HTTPStatus.TOO_MANY_REQUESTS:
        row.update(paused_until=retry_time(answer.retry_after, timezone.now()))
    elif answer.status:
        logger.warning("%s refused a push with status %s: %s", parcel.origin, answer.status, answer.reason)


def retry_time(header: str, now: datetime) -> datetime:
    """Reads `Retry-After`, which holds seconds or a date."""
    header = header.strip()
    if header.isascii() and header.isdigit():
        return now + timedelta(seconds=min(float(header), LONGEST_PAUSE.total_seconds()))
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return now + USUAL_PAUSE
    return min(moment.replace(tzinfo=moment.tzinfo or UTC), now + LONGEST_PAUSE)


async def _post_all(parcels: list[Parcel]) -> list[Answer]:
    trust = ssl.create_default_context()
    # Python on macOS may come with no authorities of its own.
    trust.load_verify_locations(certifi.where())
    connector = aiohttp.TCPConnector(ssl=trust, limit=0, limit_per_host=CONNECTIONS_PER_SERVICE)
    async with aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as session:
        return await asyncio.gather(*(_post(session, parcel) for parcel in parcels))


async def _post(session: aiohttp.ClientSession, parcel: Parcel) -> Answer:
    """One subscription's payloads in order, up to the first that is not accepted."""
    to, answer = parcel.subscription, Answer(None)
    headers = {
        "Authorization": parcel.authorization,
        "Content-Encoding": "aes128gcm",
        "TTL": str(TTL_SECONDS),
        "Urgency": "high",
    }
    try:
        url = URL(to.endpoint, encoded=True)
        pusher = WebPusher({"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}})
        async with asyncio.timeout(TIMEOUT_SECONDS):
            for payload in parcel.payloads:
                body = pusher.encode(payload)["body"]
                async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
                    answer = Answer(response.status, response.headers.get("Retry-After", ""))
                    if response.status >= 300:
                        reason = refusals.reason_in(await _explanation(response), to.endpoint)
                        return answer._replace(reason=reason)
    except (aiohttp.ClientError, OSError, ValueError) as error:
        # Its text may hold the endpoint, which is a secret.
        logger.warning("A push did not reach %s: %s", parcel.origin, type(error).__name__)
        # A refusal stands even if its explanation never came.
        if answer.status is None or answer.status < 300:
            return Answer(None, reason=type(error).__name__)
    return answer


async def _explanation(response: aiohttp.ClientResponse) -> str:
    try:
        body = await response.content.readexactly(MOST_ANSWER_BYTES)
    except asyncio.IncompleteReadError as shorter:
        body = shorter.partial
    # Microsoft's service explains in a header.
    return body.decode(errors="replace") or response.headers.get("X-WNS-Error-Description", "")
