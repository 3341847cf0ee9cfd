"""Pieces that the models of every system share."""

import uuid
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext as _

Limits = tuple[int, int]

MAX_PICTURE_BYTES = 20 * 1024 * 1024
MAX_PICTURE_PIXELS = 40_000_000
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")


def within(limits: Limits) -> list[Any]:
    return [MinValueValidator(limits[0]), MaxValueValidator(limits[1])]


def range_constraint(field: str, limits: Limits) -> models.CheckConstraint:
    return models.CheckConstraint(
        name=f"%(class)s_{field}_range", condition=models.Q(**{f"{field}__range": limits})
    )


def picture_path(instance: Any, filename: str) -> str:
    """The folder names the game whose people may see the picture."""
    game_id = getattr(instance, "game_id", instance.pk)
    return f"{game_id}/{uuid.uuid4().hex}{PurePath(filename).suffix.lower()}"


def validate_picture(picture: Any) -> None:
    if getattr(picture, "_committed", False):
        return
    if not picture.name.lower().endswith(PICTURE_SUFFIXES):
        raise ValidationError(_("Use a PNG, JPEG, WebP or GIF picture."))
    if picture.size > MAX_PICTURE_BYTES:
        raise ValidationError(_("A picture may be 20 MB at most."))
    if picture.width * picture.height > MAX_PICTURE_PIXELS:
        raise ValidationError(_("A picture may have 40 megapixels at most."))
