import os
from functools import partial
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "game.settings")
django.setup(set_prefix=False)

# These import models, which Django must have loaded first.
from game.console.consumer import ConsoleConsumer  # noqa: E402
from game.guards.asgi import with_limited_body  # noqa: E402
from game.pda.consumer import PdaConsumer  # noqa: E402
from game.runtime import background  # noqa: E402
from game.runtime.handler import PooledHandler  # noqa: E402
from game.runtime.pacing import paced  # noqa: E402

django_application = PooledHandler()
SOCKETS = {"/ws/pda/": PdaConsumer.as_asgi(), "/ws/console/": ConsoleConsumer.as_asgi()}


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne has no start-up hook, so when run by itself the first request stands in for one.
    background.ensure_started()
    if scope["type"] == "http":
        await paced(partial(with_limited_body, django_application), scope, receive, send)
    elif scope["path"] in SOCKETS:
        await SOCKETS[scope["path"]](scope, receive, send)
    else:
        await send({"type": "websocket.close"})
