"""The bar above every crew page. It shows a cease-fire, and the layers that are `on_every_page`."""

from datetime import datetime, timedelta
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from game.console import overview
from game.console.audience import ConsoleAudience, Reading, Sockets, shut_out
from game.live.changes import Changes
from world.access.roles import LOOK
from world.api.auth import game_master_of
from world.crew import surfaces as crew
from world.models import Game, LastPosition
from world.surfaces.console import Row, on_every_page

# For so long after a player's last fix, every page asks for the click that allows its sound.
STILL_OUT = timedelta(hours=1)


def context(request: HttpRequest) -> dict[str, Any] | None:
    game = getattr(request, "game", None)
    master = game and game_master_of(request.user, game)
    if not master:
        return None
    role, member_id = master.role, master.member and master.member.pk
    parts = on_every_page() if role.may(LOOK) else []
    return {
        "caller": {
            "name": master.name,
            "role": role.name,
            "rights": sorted(role.rights),
            "memberId": member_id,
        },
        "scripts": [name for part in parts for name in part.scripts],
        "styles": [name for part in parts for name in part.styles],
    }


class CeaseFireAudience(ConsoleAudience):
    """For crew who may not look at the console. So little is read that it is always sent whole."""

    def read(
        self, changes: Changes, joining: bool, round_since: datetime | None, sockets: Sockets
    ) -> Reading:
        gone, is_round = shut_out(changes, round_since, sockets), round_since is not None
        if not (is_round or changes.everything or self.is_news(changes)):
            return Reading({}, [], None, None, gone, is_round)
        game, since = changes.game, timezone.now() - STILL_OUT
        are_out = LastPosition.objects.filter(player__game=game, at__gte=since).exists()
        described = overview.describe_standstill(game) | {"playersAreOut": are_out}
        return Reading(self.rows(game), [], described, None, gone, is_round)

    def is_news(self, changes: Changes) -> bool:
        return False

    def rows(self, game: Game) -> dict[str, Row | None]:
        return {}


class CrewBarAudience(CeaseFireAudience):
    def is_news(self, changes: Changes) -> bool:
        return any(changes.ids_of(layer.kind) for part in on_every_page() for layer in part.layers)

    def rows(self, game: Game) -> dict[str, Row | None]:
        readers = {layer.kind: layer.read for part in on_every_page() for layer in part.layers}
        readers["crew"] = crew.members
        return {f"{kind}:{row['id']}": row for kind, read in readers.items() for row in read(game, None)}
