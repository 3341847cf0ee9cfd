import uuid
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from shapely.geometry import shape

from world.db.compiled import compiled
from world.geo.ground import ANYWHERE, Ground, Plane, first_corner, middle_of
from world.models.games import Game
from world.models.purposes import SetUp

# Every PDA downloads the areas, and checks each fix against them.
MAX_CORNERS = 10_000


def validate_polygon(geometry: Any) -> None:
    try:
        polygon = shape(geometry) if geometry["type"] in ("Polygon", "MultiPolygon") else None
    except (
        TypeError,
        ValueError,
        KeyError,
        IndexError,
        AttributeError,
        OverflowError,
        shapely.errors.ShapelyError,
    ):
        polygon = None
    if polygon is None or polygon.is_empty:
        raise ValidationError(_("An area needs a polygon of at least three corners."))
    corners = shapely.get_coordinates(polygon)
    if len(corners) > MAX_CORNERS:
        raise ValidationError(_("An area may have 10,000 corners at most."))
    if not (np.abs(corners) <= (180, 90)).all():
        raise ValidationError(_("A corner's latitude or longitude is out of range."))
    if not Plane(first_corner(geometry)).flatten(geometry).is_valid:
        raise ValidationError(_("The outline crosses itself, or its parts overlap."))


class Area(models.Model):
    purpose = SetUp()

    class Kind(models.TextChoices):
        BOUNDARY = "boundary", _("Boundary")
        NO_GO = "no-go", _("No-go area")
        ZONE = "zone", _("Respawn zone")
        QUEST = "quest", _("Quest area")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="areas")
    kind = models.CharField(_("kind"), max_length=8, choices=Kind, default=Kind.BOUNDARY)
    name = models.CharField(
        _("name"),
        max_length=200,
        blank=True,
        help_text=_("Players see the names of no-go areas. They never see zones."),
    )
    # A GeoJSON Polygon or MultiPolygon.
    geometry = models.JSONField(_("outline"), validators=[validate_polygon])
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("area")
        verbose_name_plural = _("areas")
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name or str(self.get_kind_display())

    @cached_property
    def middle(self) -> tuple[float, float]:
        """The latitude and longitude of a point that is inside, whatever its shape."""
        return middle_of(self.geometry)


def ground_of(game_id: int) -> Ground:
    """Under the lock, read it through `lock.recall`."""
    areas = _areas(game_id)
    return ground_from(areas) if areas else ANYWHERE


@compiled
def _areas(game_id: int) -> models.QuerySet[Area]:
    return Area.objects.filter(game_id=game_id)


def ground_from(areas: list[Area]) -> Ground:
    boundaries, no_go = (
        [one.geometry for one in areas if one.kind == kind] for kind in ("boundary", "no-go")
    )
    return Ground(
        boundaries, no_go, {str(one.pk): one.geometry for one in areas if one.kind == Area.Kind.ZONE}
    )
