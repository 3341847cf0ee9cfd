"""Reset play. It is here, and not with the game's other routes, because it makes a backup first."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Router

from game.backups import automatic
from world.actions import resetting
from world.api.auth import GmRequest
from world.api.games import GameOut, show_game

gm_router = Router(tags=["Game"])


@gm_router.post("game/reset", response=GameOut)
def reset_play(request: GmRequest) -> GameOut:
    """Backs up, ends practice mode and undoes what players did. Refused once the event's start has passed."""
    game = request.auth.game
    resetting.require_resettable(game, timezone.now())
    try:
        automatic.back_up_now("reset")
    except Exception as error:
        raise ValidationError(_("Nothing was reset, because the backup failed: %s") % error) from error
    return show_game(resetting.reset_play(game=game, by=request.auth.name))
