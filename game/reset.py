"""Reset play. It is here, and not with the game's other routes, because it makes a backup first."""

import threading

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja import Router

from game.backups import automatic
from world.api.auth import GmRequest
from world.games.actions import resetting
from world.games.api import GameOut, show_game
from world.models import Game

gm_router = Router(tags=["Game"])
# The console asks again while a backup takes its time, and must not get a second one, of the reset game.
_one_at_a_time = threading.Lock()


@gm_router.post("game/reset", response=GameOut)
def reset_play(request: GmRequest) -> GameOut:
    """Backs up, ends practice mode and undoes what players did. Refused once the event's start has passed."""
    with _one_at_a_time:
        game = Game.objects.get(pk=request.auth.game.pk)
        if game.reset_at != request.auth.game.reset_at:
            return show_game(game)
        resetting.require_resettable(game, timezone.now())
        try:
            automatic.back_up_now("reset")
        except Exception as error:
            raise ValidationError(_("Nothing was reset, because the backup failed: %s") % error) from error
        return show_game(resetting.reset_play(game=game, by=request.auth.name))
