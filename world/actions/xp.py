from collections.abc import Sequence

from django.db.models import F

from world.db import bulk
from world.engine.batches import ROWS_A_STATEMENT
from world.models import Player, Team, TeamXp


def award_xp(player: Player, xp: int) -> None:
    """Under the game's lock, to a player who was read under it. Their team gets as much."""
    player.xp += xp
    player.save(update_fields=["xp"])
    if xp and player.team_id:
        tally = TeamXp.objects.filter(team_id=player.team_id, player=player)
        if not tally.update(xp=F("xp") + xp):
            TeamXp.objects.create(team_id=player.team_id, player=player, xp=xp)


def award_xp_to_team(team: Team, xp: int) -> None:
    """For what its members won together, however many they are."""
    if xp:
        TeamXp.objects.create(team=team, xp=xp)


def award_xp_to_all(players: Sequence[Player], xp: int, *, for_teams: bool = True) -> None:
    """As `award_xp` for each, in a few statements."""
    if not xp:
        return
    for player in players:
        player.xp += xp
    bulk.save_all(players, [Player._meta.get_field("xp")])
    for start in range(0, len(players), ROWS_A_STATEMENT) if for_teams else ():
        members = [one for one in players[start : start + ROWS_A_STATEMENT] if one.team_id]
        tallies = TeamXp.objects.filter(player__pk__in=[one.pk for one in members], team=F("player__team"))
        counted = set(tallies.values_list("player_id", flat=True))
        tallies.update(xp=F("xp") + xp)
        new = [one for one in members if one.pk not in counted]
        bulk.insert_copies(
            TeamXp(xp=xp), team_id=[one.team_id for one in new], player_id=[one.pk for one in new]
        )
