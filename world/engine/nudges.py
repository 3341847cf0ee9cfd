"""Tells the hubs that a game has new events. Any nudge may be lost: hubs also look each second."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings

logger = logging.getLogger(__name__)

SEND_TIMEOUT_SECONDS = 1

_server: tuple[asyncio.AbstractEventLoop, Callable[[int], None]] | None = None
_sender = ""


def group_name(game_id: int) -> str:
    return f"game.{game_id}"


def send_on(loop: asyncio.AbstractEventLoop, wake_own_hub: Callable[[int], None]) -> None:
    """In a web process, nudges leave from its loop.

    Its own hub is woken directly, and need not wait for the way to Redis and back.
    """
    global _server, _sender
    _server, _sender = (loop, wake_own_hub), secrets.token_hex(8)


def is_own(message: dict[str, Any]) -> bool:
    """Whether this process sent it, so that its hub has already been woken."""
    return bool(_sender) and message.get("sender") == _sender


def nudge(game_id: int) -> None:
    if _server and _server[0].is_running():
        loop, wake_own_hub = _server
        loop.call_soon_threadsafe(wake_own_hub, game_id)
        if settings.REDIS_URL:
            asyncio.run_coroutine_threadsafe(_send(game_id), loop)
    elif settings.REDIS_URL:
        async_to_sync(_send)(game_id)


async def _send(game_id: int) -> None:
    try:
        async with asyncio.timeout(SEND_TIMEOUT_SECONDS):
            await get_channel_layer().group_send(group_name(game_id), {"type": "nudge", "sender": _sender})
    except Exception as error:
        logger.warning("A nudge was lost, so maps may lag by a second: %r", error)
