from django.db.models import F

from world.models import Player, TeamPoints


def award_xp(player: Player, xp: int) -> None:
    """Under the game's lock, to a player who was read under it. Their team gets as much."""
    player.xp += xp
    player.save(update_fields=["xp"])
    if xp and player.team_id:
        tally = TeamPoints.objects.filter(team_id=player.team_id, player=player)
        if not tally.update(xp=F("xp") + xp):
            TeamPoints.objects.create(team_id=player.team_id, player=player, xp=xp)
