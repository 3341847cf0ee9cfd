"""What a GM says about a file of places, on the command line or on the page."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from game.files.catalogue import catalogue
from game.files.places.found import FoundPoint, FoundShape


class AreaRole(models.TextChoices):
    """The kinds of `Area`."""

    BOUNDARY = "boundary", _("Boundary")
    NO_GO = "no-go", _("No-go areas")
    ZONE = "zone", _("Respawn zones")


def role_choices() -> list[tuple[str, StrOrPromise]]:
    return [*((role.name, role.label) for role in catalogue().roles.values()), *AreaRole.choices]


@dataclass(frozen=True)
class Choices:
    role: str = ""
    type_name: str = ""
    preset: str = ""
    columns: tuple[str, ...] = ()
    crs: str = ""

    def role_of(self, thing: FoundPoint | FoundShape) -> str | None:
        """Empty if nobody says. None if the file and the GM disagree: a choice filters, and never recasts."""
        role = thing.role or self.role
        return role if self.role in ("", role) else None


NO_CHOICES = Choices()
