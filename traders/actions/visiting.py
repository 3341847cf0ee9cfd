from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import UUID

from traders.models import Trader
from traders.rules import REACH_METERS
from world.actions.playing import attempt_by
from world.engine.lock import Lock
from world.geo.fixes import Fix, require_in_reach
from world.models import Player


class _Ranges(NamedTuple):
    pickup_radius_meters: int = REACH_METERS
    # A trader is on the map, so a refusal may always say how far it is.
    detection_radius_meters: int = 40_000_000


def trader_for(player: Player, trader_id: UUID) -> Trader:
    """Another team's is as unknown as none."""
    trader = Trader.objects.get(game_id=player.game_id, pk=trader_id)
    if not trader.is_for(player.team_id):
        raise Trader.DoesNotExist
    return trader


@contextmanager
def visit(player: Player, trader_id: UUID, action: str, fix: Fix) -> Iterator[tuple[Lock, Player, Trader]]:
    """A recorded attempt by a player who stands at a trader."""
    with attempt_by(player, action, fix) as (lock, player, attempt):
        trader = trader_for(player, trader_id)
        attempt.aim(trader, fix, trader.place)
        require_near(trader, fix)
        yield lock, player, trader


def require_near(trader: Trader, fix: Fix) -> None:
    require_in_reach(_Ranges(), fix, trader.place)
