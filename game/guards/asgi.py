"""The limit on bodies under any ASGI server. Django alone would spool a body of any size to disk."""

from typing import Any

from game.guards import sizes


async def with_limited_body(application: Any, scope: Any, receive: Any, send: Any) -> None:
    headers = dict(scope["headers"])
    allowed = sizes.allowance(scope["path"], headers.get(b"cookie", b"").decode("latin-1"))
    received = 0

    async def counted() -> Any:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received <= allowed:
            return message
        await _refuse(send, allowed)
        # On this, Django drops the request without an answer of its own.
        return {"type": "http.disconnect"}

    if sizes.declared(headers.get(b"content-length", b"").decode("latin-1")) > allowed:
        await _refuse(send, allowed)
    else:
        await application(scope, counted, send)


async def _refuse(send: Any, allowed: int) -> None:
    answer = sizes.too_large(allowed)
    headers = [(name.encode(), value.encode()) for name, value in answer.items()]
    await send({"type": "http.response.start", "status": answer.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": answer.content})
