"""The limit on bodies under any ASGI server. Django alone would spool a body of any size to disk."""

import logging
from typing import Any

from django.http import HttpResponse

from game.guards import full_disk, sizes
from world.db import outages

logger = logging.getLogger(__name__)


async def with_limited_body(application: Any, scope: Any, receive: Any, send: Any) -> None:
    headers = dict(scope["headers"])
    allowed = sizes.allowance(scope["path"], headers.get(b"cookie", b"").decode("latin-1"))
    received, has_answered = 0, False

    async def counted() -> Any:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received <= allowed:
            return message
        await _refuse(send, sizes.too_large(allowed))
        # On this, Django drops the request without an answer of its own.
        return {"type": "http.disconnect"}

    async def noted(message: Any) -> None:
        nonlocal has_answered
        has_answered = True
        await send(message)

    if sizes.declared(headers.get(b"content-length", b"").decode("latin-1")) > allowed:
        await _refuse(send, sizes.too_large(allowed))
        return
    try:
        await application(scope, counted, noted)
    except OSError as error:
        # Django spools the body before any middleware can catch this.
        if has_answered or not outages.is_full_disk(error):
            raise
        logger.error("%s", outages.describe(error))
        languages = headers.get(b"accept-language", b"").decode("latin-1")
        await _refuse(send, full_disk.answer(scope["path"], languages))


async def _refuse(send: Any, answer: HttpResponse) -> None:
    headers = [(name.encode(), value.encode()) for name, value in answer.items()]
    await send({"type": "http.response.start", "status": answer.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": answer.content})
