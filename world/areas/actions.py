from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from world.actions.areas import follow_areas
from world.actions.editing import assign, current
from world.engine.lock import locked
from world.engine.systems import declared
from world.geo.geometry import Place
from world.models import Area, Game
from world.models.areas import ground_of


def save_area(*, area: Area, by: str = "", **values: Any) -> Area:
    """Create the area if it is unsaved, else edit it."""
    with locked(area.game_id, by=by) as lock:
        is_new = area._state.adding
        area = area if is_new else current(lock, area)
        assign(lock, area, values)
        area.save()
        lock.emit("area.created" if is_new else "area.edited", area)
        follow_areas(lock)
    return area


def delete_area(*, area: Area, by: str = "") -> None:
    with locked(area.game_id, by=by) as lock:
        if quests := list(lock.game.quests.filter(objectives__area=area).distinct()):
            refused = _("These quests send players there: %(quests)s. Change or delete them first.")
            raise ValidationError(refused % {"quests": ", ".join(map(str, quests))})
        lock.emit("area.deleted", area)
        area.delete()
        follow_areas(lock)


def stranded_spawns(game: Game) -> list[tuple[Model, Place]]:
    """The spawns that stand on forbidden ground, for the GM to move."""
    ground = ground_of(game.pk)
    if not ground.is_limited:
        return []
    standing = (pair for system in declared() for pair in system.standing(game.pk))
    return list({spawn: place for spawn, place in standing if not ground.allows(place)}.items())
