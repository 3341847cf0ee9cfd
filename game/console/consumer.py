from types import SimpleNamespace
from typing import Any

from django.contrib.auth import get_user

from game.console.audience import ConsoleAudience
from game.console.crew_bar import CeaseFireAudience, CrewBarAudience
from game.live import threads
from game.live.hub import Hub
from game.live.sockets import LiveSocket
from world.access.roles import LOOK
from world.api.auth import GameMaster, game_master_by_token, game_master_of
from world.sessions.crew_sessions import account_or_member
from world.sessions.current_game import games_of
from world.sessions.player_sessions import bearer_token


class ConsoleConsumer(LiveSocket):
    audience: ConsoleAudience | None = None

    async def connect(self) -> None:
        admission = await threads.in_thread(threads.SIGN_INS, self._admission)
        if admission is None:
            await self.close()
            return
        game_id, audience = admission
        await self.accept()
        self.audience = Hub.of(game_id).audience(audience)
        self.audience.add(self, lambda: self._admission() == admission)

    async def disconnect(self, code: int) -> None:
        self.closed = True
        if self.audience:
            self.audience.remove(self)

    def _admission(self) -> tuple[int, type[ConsoleAudience]] | None:
        """The game that the caller may watch, and how much of it."""
        master = self._caller()
        if master is None:
            return None
        if self.parameter("only") == "bar":
            return master.game.pk, CrewBarAudience if master.role.may(LOOK) else CeaseFireAudience
        return (master.game.pk, ConsoleAudience) if master.role.may(LOOK) else None

    def _caller(self) -> GameMaster | None:
        if authorization := self.header(b"authorization"):
            return game_master_by_token(bearer_token(authorization) or "")
        if not self.is_from_our_page():
            return None
        request: Any = SimpleNamespace(session=self.session())
        user, slug = account_or_member(get_user(request), request.session), self.parameter("game")
        game = next((game for game in games_of(user) if game.slug == slug), None)
        return game_master_of(user, game) if game else None
