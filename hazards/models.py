import uuid
from functools import cached_property

import shapely
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.access import tokens
from world.geo.fences import Region
from world.geo.geometry import Place
from world.geo.ground import Plane, first_corner, middle_of
from world.models import ForTeams, Game
from world.models.areas import validate_polygon
from world.models.fields import within
from world.models.items import ANOMALY_TYPE_LENGTH, validate_anomaly_type
from world.models.purposes import Play, Secret, SetUp
from world.models.stays import Stay

SIGN_CODE_LENGTH = 8


def new_sign_code() -> str:
    return tokens.new_code(SIGN_CODE_LENGTH)


class Hazard(ForTeams):
    """An area that harms, protects or brings back."""

    purpose = SetUp()

    class Kind(models.TextChoices):
        ANOMALY = "anomaly", _("Anomaly")
        SHELTER = "shelter", _("Shelter")
        BASE = "base", _("Base")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    kind = models.CharField(_("kind"), max_length=8, choices=Kind, default=Kind.ANOMALY)
    name = models.CharField(_("name"), max_length=100)
    # GeoJSON, as an area's.
    geometry = models.JSONField(_("outline"), validators=[validate_polygon])
    anomaly_type = models.CharField(
        _("type of anomaly"),
        max_length=ANOMALY_TYPE_LENGTH,
        blank=True,
        validators=[validate_anomaly_type],
        help_text=_(
            "Any name, such as fire or acid. An item can protect against a type, by up to 100 percent."
        ),
    )
    dose_per_minute = models.IntegerField(
        _("dose a minute"),
        default=20,
        validators=within((0, 6000)),
        help_text=_("A dose of 100 kills: at 20 that takes five minutes, at 600 ten seconds."),
    )
    visible = models.BooleanField(
        _("shown on players' maps"),
        default=True,
        help_text=_("Near a hidden anomaly, the PDA only clicks and warns."),
    )
    wait_seconds = models.IntegerField(
        _("the dead wait here, seconds"), default=60, validators=within((0, 86_400))
    )

    # On the sign of a base or a shelter. A clone gets a new one.
    sign_code = models.CharField(max_length=SIGN_CODE_LENGTH, default=new_sign_code, editable=False)
    # A phone that has had no signal since before this does not know it as it is.
    changed_at = models.DateTimeField(auto_now=True, null=True)

    class Meta:
        verbose_name = _("hazard")
        verbose_name_plural = _("hazards")
        ordering = ["kind", "name", "id"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def place(self) -> Place:
        return middle_of(self.geometry)

    @cached_property
    def region(self) -> Region:
        return Region([self])

    @cached_property
    def _flattened(self) -> tuple[Plane, shapely.Geometry]:
        plane = Plane(first_corner(self.geometry))
        return plane, shapely.make_valid(plane.flatten(self.geometry))

    def meters_from(self, place: Place) -> float:
        """To its edge, and 0 inside."""
        plane, shape = self._flattened
        return float(shape.distance(plane.point(place)))

    @property
    def printed_sign_code(self) -> str | None:
        return None if self.kind == self.Kind.ANOMALY else f"{self.sign_code[:4]}-{self.sign_code[4:]}"


class ShelterStay(Stay):
    """A player has scanned a shelter's sign, and has not been seen elsewhere since."""

    purpose = Secret(whereabouts=True)

    class Meta(Stay.Meta):
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.player} in {self.fence}"


class PastEmission(models.Model):
    """A deadly emission that has struck, to judge what phones send late."""

    purpose = Play()

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    # Since when a phone could know that it would strike at this time.
    announced_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.at)
