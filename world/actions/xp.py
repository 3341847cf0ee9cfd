from world.models import Player


def award_xp(player: Player, xp: int) -> None:
    player.xp += xp
    player.save(update_fields=["xp"])
