from hashlib import sha256
from uuid import UUID

from typing_extensions import TypedDict

from world.briefings.models import Briefing, Confirmation
from world.models import Game, Player


class BriefingFields(TypedDict):
    # Changes with any briefing, and is null with none. `GET briefings` has the player's own.
    briefingVersion: str | None
    briefingRequired: bool


def game_fields(game: Game) -> BriefingFields:
    rows = list(Briefing.objects.filter(game=game).values_list("id", "title", "text", "team_ids"))
    version = sha256(repr(rows).encode()).hexdigest()[:12] if rows else None
    return {"briefingVersion": version, "briefingRequired": game.briefing_required}


def briefings_for(player: Player) -> list[Briefing]:
    return [one for one in Briefing.objects.filter(game_id=player.game_id) if one.is_for(player.team_id)]


def confirmed_by(player: Player) -> set[UUID]:
    return set(Confirmation.objects.filter(player=player).values_list("briefing_id", flat=True))


def yet_to_confirm(briefing: Briefing) -> list[Player]:
    players = Player.objects.filter(game_id=briefing.game_id).order_by("name")
    players = players.exclude(pk__in=briefing.confirmations.values("player"))
    return [one for one in players if briefing.is_for(one.team_id)]
