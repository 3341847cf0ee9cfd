from collections.abc import Iterator

from django.db.models import QuerySet
from typing_extensions import TypedDict

from control_points.models import ControlPoint
from world.lives.signals import Base
from world.models import Game


class GameFields(TypedDict):
    hasControlPoints: bool


def points_in(game_id: int) -> QuerySet[ControlPoint]:
    return ControlPoint.objects.filter(game_id=game_id).select_related("game", "phase", "owner", "capturer")


def exist(game_id: int) -> bool:
    return ControlPoint.objects.filter(game_id=game_id).exists()


def game_fields(game: Game) -> GameFields:
    return {"hasControlPoints": exist(game.pk)}


def any_returns_the_dead(game: Game) -> bool:
    return ControlPoint.objects.filter(game=game, respawn=True).exists()


def bases(game_id: int) -> Iterator[Base]:
    for point in ControlPoint.objects.filter(game_id=game_id, respawn=True).select_related("phase"):
        if point.base_of:
            yield Base(
                key=str(point.pk),
                name=point.name,
                geometry=point.geometry,
                wait_seconds=point.wait_seconds,
                team_ids=[str(point.base_of)],
                uses_in_a_row=point.uses_in_a_row,
            )
