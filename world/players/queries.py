from collections import Counter
from uuid import UUID

from world.models import Game, Player, PlayerDetails
from world.players.rules import REAL_NAME, shared_name


def details_of(player: Player) -> dict[str, str]:
    """Only for a caller who may `RUN`. Never put them in an event, a socket's row or a POST's answer."""
    return player.details.values if hasattr(player, "details") else {}


def real_names_of_namesakes(game: Game) -> dict[UUID, str]:
    """So that each of two Ghosts is handed the right card."""
    names = {pk: shared_name(name) for pk, name in game.players.values_list("pk", "name")}
    counts = Counter(names.values())
    rows = PlayerDetails.objects.filter(player__game=game).values_list("pk", "values")
    return {pk: values.get(REAL_NAME, "") for pk, values in rows if counts[names.get(pk, "")] > 1}
