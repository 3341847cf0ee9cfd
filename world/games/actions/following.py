from world.api.fixes import tell_systems
from world.engine import timers
from world.games.actions.starting import sweep_for_player
from world.geo.fixes import Fix
from world.models import Player
from world.tracking import positions


def follow_fix(player: Player, fix: Fix) -> None:
    """For a fix that came by itself in a request, and not with an action or over a socket."""
    if positions.report_request(player, fix):
        tell_systems(player, fix)
    if timers.claim_player_sweep(player.game_id):
        sweep_for_player(player.game_id)
