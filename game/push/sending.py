"""Posts encrypted payloads to push services (RFC 8030), and acts on their answers."""

import asyncio
import hashlib
import logging
import ssl
from collections.abc import Callable, Collection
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
from game.push.models import ENDED, GmSubscription, Subscription, service_of

logger = logging.getLogger(__name__)

# Subscriptions are served side by side, so this also bounds a whole run.
TIMEOUT_SECONDS = 8.0
CONNECTIONS_PER_SERVICE = 30
# How long a service keeps a push for a phone that has no signal.
TTL_SECONDS = 900
# Longer for one with a topic, since the service replaces that when it is outdated.
TOPIC_TTL_SECONDS = 3600
RECALL_EVERY_SECONDS = 0.2
MOST_ANSWER_BYTES = 4096
REFUSALS_PER_COMMIT = 20
USUAL_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(days=1)


class Parcel(NamedTuple):
    subscription: Subscription | GmSubscription
    payloads: list[bytes]
    # At the service, it replaces a push with the same topic that the phone has not fetched.
    topic: str = ""


class Answer(NamedTuple):
    # None when the service gave none.
    status: int | None
    retry_after: str = ""
    reason: str = ""

    @property
    def is_accepted(self) -> bool:
        return self.status is not None and self.status < 300


def send(parcels: list[Parcel], recalled: Callable[[], Collection[int]]) -> dict[int, Answer]:
    """Gives the answers by the parcels' indexes. Those that `recalled` names meanwhile are stopped."""
    authorization = cache(partial(tokens.authorization, keys.private_key()))
    answers, signed = {}, {}
    for index, parcel in enumerate(parcels):
        # The setting may have changed since the browser subscribed.
        if origin := allowed_origin(parcel.subscription.endpoint, settings.PUSH_SERVICES):
            signed[index] = (parcel, authorization(origin))
        else:
            answers[index] = Answer(None, reason="ZONEKEEPER_PUSH_SERVICES")
    answers |= _post_all(signed, recalled)
    refusals.forget([parcels[index].subscription for index, one in answers.items() if one.is_accepted])
    refused = [(parcels[index].subscription, one) for index, one in answers.items() if not one.is_accepted]
    # A few to a commit: on SQLite each waits for the disk, and pickups wait for each.
    for start in range(0, len(refused), REFUSALS_PER_COMMIT):
        with transaction.atomic():
            for subscription, answer in refused[start : start + REFUSALS_PER_COMMIT]:
                _act_on_refusal(subscription, answer)
    return answers


def _act_on_refusal(subscription: Subscription | GmSubscription, answer: Answer) -> None:
    refusals.note(subscription, answer.status, answer.reason)
    if answer.status and answer.status not in (*ENDED, HTTPStatus.TOO_MANY_REQUESTS):
        logger.warning(
            "%s refused a push with status %s: %s", service_of(subscription), answer.status, answer.reason
        )
    # A GM's stays, so that the console can say whose device is no longer reached.
    if isinstance(subscription, Subscription):
        row = Subscription.objects.filter(pk=subscription.pk)
        if answer.status in ENDED:
            row.delete()
        elif answer.status == HTTPStatus.TOO_MANY_REQUESTS:
            row.update(paused_until=retry_time(answer.retry_after, timezone.now()))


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


def _post_all(
    signed: dict[int, tuple[Parcel, str]], recalled: Callable[[], Collection[int]]
) -> dict[int, Answer]:
    """The loop runs in slices, since `recalled` reads the database, which Django forbids inside one."""
    with asyncio.Runner() as runner:
        session, loop = runner.run(_open_session()), runner.get_loop()
        try:
            posts = {index: loop.create_task(_post(session, *one)) for index, one in signed.items()}
            while waiting := [post for post in posts.values() if not post.done()]:
                for index in posts.keys() & recalled():
                    posts[index].cancel()
                runner.run(asyncio.wait(waiting, timeout=RECALL_EVERY_SECONDS))
        finally:
            runner.run(session.close())
    return {index: post.result() for index, post in posts.items() if not post.cancelled()}


async def _open_session() -> aiohttp.ClientSession:
    trust = ssl.create_default_context()
    # Python on macOS may come with no authorities of its own.
    trust.load_verify_locations(certifi.where())
    connector = aiohttp.TCPConnector(ssl=trust, limit=0, limit_per_host=CONNECTIONS_PER_SERVICE)
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


async def _post(session: aiohttp.ClientSession, parcel: Parcel, authorization: str) -> Answer:
    """One subscription's payloads in order, up to the first that is not accepted."""
    to, answer = parcel.subscription, Answer(None)
    headers = {
        "Authorization": authorization,
        "Content-Encoding": "aes128gcm",
        "TTL": str(TOPIC_TTL_SECONDS if parcel.topic else TTL_SECONDS),
        "Urgency": "high",
    }
    if parcel.topic:
        # It goes unencrypted, and may be 32 characters of base64url.
        headers["Topic"] = hashlib.sha256(parcel.topic.encode()).hexdigest()[:32]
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
        logger.warning("A push did not reach %s: %s", service_of(to), type(error).__name__)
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
