import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import pydantic
from django.conf import settings

from game.live import threads
from game.live.hub import Hub
from game.live.sockets import MAX_MESSAGE_CHARACTERS, LiveSocket
from game.pda import open_sockets
from game.pda.audience import PdaAudience
from game.pda.requests import Hello, ViewBody
from world.actions.joining import open_pda
from world.api.schemas import FixBody
from world.engine import timers
from world.games.actions.starting import sweep_for_player
from world.geo.fixes import Fix
from world.messages.actions import phones
from world.messages.api.phones import PhoneBody
from world.models import Player
from world.sessions import player_sessions
from world.tracking import positions

logger = logging.getLogger(__name__)

# A worker that is on time spares the process that serves the sockets.
WORKERS_HEAD_START = timedelta(seconds=1 if settings.REDIS_URL else 0)
# A cursor of 2,000 tags, and the rest.
MAX_HELLO_CHARACTERS = 15_000

Body = TypeVar("Body", bound=pydantic.BaseModel)


class PdaConsumer(LiveSocket):
    player: Player
    audience: PdaAudience | None = None
    page: open_sockets.Page
    battery: phones.Battery | None = None
    # Whether it asked to be sent less, and whether it has yet to say how.
    is_partial = owes_hello = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            # Not in `disconnect`: a consumer that fails is never told to.
            self.closed = True
            if self.audience:
                self.audience.remove(self, self.player)
                self.page.set_hidden(True)
                phones.note_gone(self.player.pk, self.battery)

    async def connect(self) -> None:
        player = await threads.in_thread(threads.SIGN_INS, self._sign_in)
        if player is None:
            await self.close()
            return
        self.player = player
        self.audience = Hub.of(player.game_id).audience(PdaAudience)
        self.page = open_sockets.Page(player.pk)
        self.audience.add(self, player)
        phones.note_heard(player.pk, None)
        self.is_partial = self.owes_hello = self.parameter("hello") == "1"
        if self.owes_hello:
            self.max_characters = MAX_HELLO_CHARACTERS
        await self.accept()
        if not self.is_partial:
            self.audience.admit(self, None)

    def on_message(self, message: dict[str, Any]) -> None:
        assert self.audience
        kind = message.get("type")
        if self.owes_hello:
            self._greet(self.audience, message)
        elif kind == "location":
            self._move(self.audience, _read(FixBody, message).fix)
        elif kind == "view" and self.is_partial:
            self.audience.look(self, _read(ViewBody, message).box)
        elif kind == "visibility":
            self.page.set_hidden(message.get("hidden"))
        elif kind == "phone":
            self.battery = _read(PhoneBody, message).battery
            self._note_heard()
        else:
            super().on_message(message)
            self._note_heard()

    def _note_heard(self) -> None:
        phones.note_heard(self.player.pk, self.battery)
        if phones.claim_save():
            threads.start_task(_aside(phones.save_batch))

    def _greet(self, audience: PdaAudience, message: dict[str, Any]) -> None:
        """A hello that cannot be read gets its error, after a snapshot as for an empty one."""
        self.owes_hello, self.max_characters, hello = False, MAX_MESSAGE_CHARACTERS, Hello()
        try:
            if message.get("type") != "hello":
                raise ValueError("The first message must be a hello.")
            hello = _read(Hello, message)
        finally:
            self.takes_gzip = hello.gzip
            audience.admit(self, hello)

    def _move(self, audience: PdaAudience, fix: Fix) -> None:
        moved = positions.report(self.player.game_id, self.player.pk, fix, practice=audience.is_practice)
        if timers.claim_player_sweep(self.player.game_id):
            sweep = partial(sweep_for_player, self.player.game_id, WORKERS_HEAD_START)
            threads.start_task(_aside(sweep))
        for part in audience.feed.changed_by(self.player.pk, fix) if moved else ():
            threads.start_task(_aside(partial(part.follow_fix, self.player, fix)))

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


def _read(shape: type[Body], message: dict[str, Any]) -> Body:
    try:
        return shape.model_validate(message)
    except pydantic.ValidationError as error:
        causes = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors())
        raise ValueError("; ".join(causes)) from None


async def _aside(work: Callable[[], None]) -> None:
    """What a message sets off. If it fails, a later one sets it off again."""
    try:
        await threads.in_thread(threads.TASKS, work)
    except Exception as error:
        logger.warning("A phone's message could not be followed up: %r", error)
