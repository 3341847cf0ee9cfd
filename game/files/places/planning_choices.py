"""What a GM says about a file of places, on the command line or on the page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from game.files.catalogue import catalogue
from game.files.places.found import FoundPoint, FoundShape
from world.rules.names import name_key


class AreaRole(models.TextChoices):
    """The kinds of `Area`."""

    BOUNDARY = "boundary", _("Boundary")
    NO_GO = "no-go", _("No-go areas")
    ZONE = "zone", _("Respawn zones")
    QUEST = "quest", _("Quest areas")


def role_choices() -> list[tuple[str, StrOrPromise]]:
    known = catalogue()
    points = [(role.name, role.label) for role in known.roles.values()]
    return [*points, *AreaRole.choices, *((role.name, role.label) for role in known.outline_roles.values())]


LEAVE_OUT = "-"


class LayerChoice(NamedTuple):
    """Where a part is empty, the choice for the whole import holds."""

    role: str = ""
    type_name: str = ""


def layer_key(thing: FoundPoint | FoundShape) -> str:
    return f"{'points' if isinstance(thing, FoundPoint) else 'outlines'}:{' '.join(thing.layer.split())}"


@dataclass(frozen=True)
class Choices:
    role: str = ""
    type_name: str = ""
    preset: str = ""
    columns: tuple[str, ...] = ()
    crs: str = ""
    encoding: str = ""
    # By `layer_key`.
    layers: Mapping[str, LayerChoice] = field(default_factory=dict)
    # The names of the layers to take. With none, all are taken.
    only_layers: tuple[str, ...] = ()
    # A whole game's new start, as typed.
    start: str = ""
    # Whether a place with an error is left out, instead of stopping the import.
    skip_bad_rows: bool = False

    def of_layer(self, thing: FoundPoint | FoundShape) -> LayerChoice:
        if self.only_layers and name_key(thing.layer) not in map(name_key, self.only_layers):
            return LayerChoice(LEAVE_OUT)
        return self.layers.get(layer_key(thing), LayerChoice()) if self.layers else LayerChoice()

    def type_of(self, point: FoundPoint) -> str:
        return point.type_name or self.of_layer(point).type_name or self.type_name

    def role_of(self, thing: FoundPoint | FoundShape) -> str | None:
        """Empty if nobody says. None if the file and the GM disagree: a choice filters, and never recasts."""
        of_layer = self.of_layer(thing).role
        if of_layer == LEAVE_OUT:
            return None
        if of_layer and not thing.role:
            return of_layer
        role = thing.role or self.role
        return role if self.role in ("", role) else None


NO_CHOICES = Choices()
