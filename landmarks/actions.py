from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from landmarks.models import Landmark
from world.actions.editing import assign, current
from world.engine.lock import locked
from world.models import Game

# Every phone gets them all, and draws at most 400 markers.
MOST_LANDMARKS = 200


def create_landmark(*, game: Game, by: str = "", **values: Any) -> Landmark:
    with locked(game.pk, by=by) as lock:
        require_room(game, 1)
        landmark = Landmark(game=lock.game)
        assign(lock, landmark, values)
        landmark.save()
        lock.emit("landmark.created", landmark)
    return landmark


def update_landmark(*, landmark: Landmark, by: str = "", **values: Any) -> Landmark:
    with locked(landmark.game_id, by=by) as lock:
        landmark = current(lock, landmark)
        if changed := assign(lock, landmark, values):
            landmark.save(update_fields=changed)
            lock.emit("landmark.edited", landmark, fields=sorted(changed))
    return landmark


def delete_landmark(*, landmark: Landmark, by: str = "") -> None:
    with locked(landmark.game_id, by=by) as lock:
        landmark = current(lock, landmark)
        lock.emit("landmark.deleted", landmark)
        landmark.delete()


def require_room(game: Game, more: int) -> None:
    if Landmark.objects.filter(game=game).count() + more > MOST_LANDMARKS:
        raise ValidationError(_("A game can have at most %d landmarks.") % MOST_LANDMARKS)
