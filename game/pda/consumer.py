import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

import pydantic
from django.conf import settings

from game.live import threads
from game.live.hub import Hub
from game.live.sockets import LiveSocket
from game.pda import open_sockets
from game.pda.audience import PdaAudience
from world.access import player_sessions
from world.actions.messages import open_pda
from world.api.schemas import FixBody
from world.engine import timers
from world.geo import positions
from world.models import Player

logger = logging.getLogger(__name__)

# A worker that is on time spares the process that serves the sockets.
WORKERS_HEAD_START = timedelta(seconds=1 if settings.REDIS_URL else 0)


class PdaConsumer(LiveSocket):
    player: Player
    audience: PdaAudience | None = None
    page: open_sockets.Page

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            # Not in `disconnect`: a consumer that fails is never told to.
            self.closed = True
            if self.audience:
                self.audience.remove(self, self.player)
                self.page.set_hidden(True)

    async def connect(self) -> None:
        player = await threads.in_thread(threads.SIGN_INS, self._sign_in)
        if player is None:
            await self.close()
            return
        await self.accept()
        self.player = player
        self.audience = Hub.of(player.game_id).audience(PdaAudience)
        self.page = open_sockets.Page(player.pk)
        self.audience.add(self, player)

    def on_message(self, message: dict[str, Any]) -> None:
        if message.get("type") == "visibility":
            self.page.set_hidden(message.get("hidden"))
            return
        if message.get("type") != "location":
            super().on_message(message)
            return
        try:
            fix = FixBody.model_validate(message).fix
        except pydantic.ValidationError as error:
            raise ValueError("; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from None
        practice = self.audience is not None and self.audience.is_practice
        moved = positions.report(self.player.game_id, self.player.pk, fix, practice=practice)
        if timers.claim_player_sweep(self.player.game_id):
            sweep = partial(timers.sweep_for_player, self.player.game_id, WORKERS_HEAD_START)
            threads.start_task(_aside(sweep))
        for system in self.audience.feed.changed_by(self.player.pk, fix) if self.audience and moved else ():
            threads.start_task(_aside(partial(system.follow_fix, self.player, fix)))

    def _sign_in(self) -> Player | None:
        if player := self._identify():
            open_pda(player=player)
        return player

    def _identify(self) -> Player | None:
        if authorization := self.header(b"authorization"):
            token = player_sessions.bearer_token(authorization)
            return player_sessions.player_by_token(token) if token else None
        if not self.is_from_our_page():
            return None
        return player_sessions.player_in_session(self.session(), self.parameter("player"))


async def _aside(work: Callable[[], None]) -> None:
    """What a fix sets off. If it fails, a later fix sets it off again."""
    try:
        await threads.in_thread(threads.TASKS, work)
    except Exception as error:
        logger.warning("A location update could not be followed up: %r", error)
