from types import SimpleNamespace
from typing import Any

from django.contrib.auth import get_user

from game.console.audience import ConsoleAudience
from game.live import threads
from game.live.hub import Hub
from game.live.sockets import LiveSocket
from world.access.crew_sessions import account_or_member
from world.access.current_game import games_of
from world.access.player_sessions import bearer_token
from world.access.roles import LOOK
from world.api.auth import GameMaster, game_master_by_token, game_master_of


class ConsoleConsumer(LiveSocket):
    audience: ConsoleAudience | None = None

    async def connect(self) -> None:
        game_id = await threads.in_thread(threads.SIGN_INS, self._game_id)
        if game_id is None:
            await self.close()
            return
        await self.accept()
        self.audience = Hub.of(game_id).audience(ConsoleAudience)
        self.audience.add(self, lambda: self._game_id() == game_id)

    async def disconnect(self, code: int) -> None:
        self.closed = True
        if self.audience:
            self.audience.remove(self)

    def _game_id(self) -> int | None:
        """The game that the caller may watch."""
        master = self._caller()
        return master.game.pk if master and master.role.may(LOOK) else None

    def _caller(self) -> GameMaster | None:
        if authorization := self.header(b"authorization"):
            return game_master_by_token(bearer_token(authorization) or "")
        if not self.is_from_our_page():
            return None
        request: Any = SimpleNamespace(session=self.session())
        user, slug = account_or_member(get_user(request), request.session), self.parameter("game")
        game = next((game for game in games_of(user) if game.slug == slug), None)
        return game_master_of(user, game) if game else None
